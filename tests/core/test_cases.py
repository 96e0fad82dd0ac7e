"""Faults that users of other readers report, each on real sockets."""

import gzip
import json
import time
from email.utils import formatdate

import anyio
import pytest

from adaptive_fetch import Fetcher
from support.pages import CHALLENGE, LOGIN, PARAGRAPHS, PAYWALL, TITLE, article, page
from support.server import LOCAL, Reply, in_turn, resolver

pytestmark = pytest.mark.anyio

KOREAN = "조수 방앗간은 밀물 때 바닷물을 가두었다가 썰물 때 흘려보내 물레방아를 돌렸습니다."
CHINESE = "朱镕基参观了潮汐磨坊，涨潮时海水被蓄在堤坝后面，退潮时再推动水轮。"


class NoChrome:
    async def render(self, request):
        pytest.fail("Chrome was started")

    async def aclose(self):
        pass


@pytest.fixture
async def fetcher():
    async with Fetcher(**LOCAL) as fetcher:
        yield fetcher


@pytest.mark.parametrize(
    ("typed", "path"),
    [
        ("  http://{host}/a \n", "/a"),
        ("{host}/a", "/a"),
        ("//{host}/a", "/a"),
        ("HTTP://{host}/a", "/a"),
        ("<http://{host}/a>", "/a"),
        ("\ufeffhttp://{host}\\a", "/a"),
        ("http://{host}/a#section", "/a"),
        ("http://{host}/x/../a?q=a b", "/a?q=a%20b"),
        ("http://{host}/방앗간", "/%EB%B0%A9%EC%95%97%EA%B0%84"),
        ("http://BÜCHER.example:{port}/a", "/a"),
    ],
)
async def test_a_url_is_read_as_an_address_bar_would(fetcher, site, typed, path):
    site.add(path, article())
    typed = typed.format(host=site.host, port=site.port)
    result = await fetcher.fetch(typed, resolver=resolver({"xn--bcher-kva.example": ["127.0.0.1"]}))
    assert result.verdict == "strong_ok"
    assert site.paths == [path]


@pytest.mark.parametrize(
    ("text", "encoding", "header", "meta"),
    [
        (KOREAN, "utf-8", "utf-8", None),
        (KOREAN, "utf-8", None, "utf-8"),
        (KOREAN, "utf-8", None, None),
        (KOREAN, "utf-8", "utf8mb4", None),
        (KOREAN, "euc-kr", "EUC-KR", None),
        (KOREAN, "euc-kr", None, "euc-kr"),
        (CHINESE, "gbk", "gb2312", None),
    ],
    ids=lambda value: str(value)[:8],
)
async def test_text_after_much_script_is_decoded_exactly(
    fetcher, site, text, encoding, header, meta
):
    head = f'<meta charset="{meta}">' * bool(meta) + f"<script>/*{'x' * 50_000}*/</script>"
    body = article("Mill", head, paragraphs=[f"{text} {n}" for n in range(5)]).encode(encoding)
    content_type = f"text/html; charset={header}" if header else "text/html"
    result = await fetcher.fetch(site.add("/a", body, content_type=content_type))
    assert result.content.count(text) == 5


async def test_one_bad_byte_costs_one_character(fetcher, site):
    body = article(extra=f"<p>{KOREAN} BAD {KOREAN}</p>").encode().replace(b"BAD", b"\xff")
    result = await fetcher.fetch(site.add("/a", body))
    assert f"{KOREAN} \ufffd {KOREAN}" in result.content


@pytest.mark.parametrize("framing", ["length", "chunks", "gzip"])
async def test_a_body_cut_off_halfway_is_never_strong(fetcher, site, framing):
    body = article(paragraphs=[f"{n} {text}" for n in range(9) for text in PARAGRAPHS]).encode()
    half = body[: len(body) // 2]
    sent = {
        "length": b"Content-Length: %d\r\n\r\n%b" % (len(body), half),
        "chunks": b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%b\r\n" % (len(half), half),
        "gzip": b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(body)[:-60],
    }[framing]
    url = site.add("/a", lambda request: request.socket.sendall(b"HTTP/1.1 200 OK\r\n" + sent))
    result = await fetcher.fetch(url)
    assert (result.verdict, result.reason) == ("weak_ok", "cut_off")
    assert PARAGRAPHS[0] in result.content
    assert result.warnings


async def test_a_tiny_body_that_inflates_is_too_large(fetcher, site):
    bomb = gzip.compress(b" " * 6_000_000)
    result = await fetcher.fetch(site.add("/a", bomb, headers={"Content-Encoding": "gzip"}))
    assert (result.verdict, result.reason) == ("unsupported", "too_large")
    assert "max_bytes" in result.summary


@pytest.mark.parametrize("limit", ["timeout", "deadline"])
async def test_a_drip_ends_in_a_timeout(fetcher, site, limit):
    def drip(request):
        request.socket.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        while not site.closing.wait(0.02):
            request.socket.sendall(b"x")

    with anyio.fail_after(10):
        result = await fetcher.fetch(site.add("/a", drip), **{limit: 0.2})
    assert (result.verdict, result.reason) == ("error", "timeout")


@pytest.mark.parametrize("status", [403, 503, 200])
async def test_a_challenge_is_one_under_any_status(fetcher, site, status):
    result = await fetcher.fetch(site.add("/a", CHALLENGE, status))
    assert (result.ok, result.verdict, result.status) == (False, "challenge", status)
    assert result.waf_detected == "cloudflare_managed_challenge"
    assert "waf_detected" in result.safety_flags
    assert result.human_action_needed
    assert site.paths.count("/a") == 1


async def test_short_pages_and_talk_of_captchas_start_no_chrome(site):
    form = '<form><textarea></textarea><div class="g-recaptcha" data-sitekey="k"></div></form>'
    urls = [
        site.add("/status", page("<h1>Status</h1><p>All systems are running.</p>", "Status")),
        site.add("/gone", page("<h1>Not found</h1>", "404"), 404),
        site.add("/captcha", article("Why a CAPTCHA asks you to verify you are human", after=form)),
    ]
    async with Fetcher(**LOCAL | {"browser": "auto"}, chrome=NoChrome()) as fetcher:
        status, gone, about = await fetcher.fetch_all(urls)
    assert status.ok
    assert "All systems are running." in status.content
    assert (gone.verdict, gone.reason) == ("error", "not_found")
    assert about.verdict == "strong_ok"


async def test_a_login_page_is_a_wall_and_a_login_box_is_not(fetcher, site):
    site.add("/login", LOGIN)
    walled = await fetcher.fetch(site.add("/private", "", 302, {"Location": "/login"}))
    assert (walled.verdict, walled.final_url) == ("auth_required", f"{site.url}/login")
    box = '<header><form><input type="password"><button>Sign in</button></form></header>'
    assert (await fetcher.fetch(site.add("/a", article(before=box)))).verdict == "strong_ok"


async def test_a_teaser_is_a_paywall_and_a_subscribe_footer_is_not(fetcher, site):
    teaser = await fetcher.fetch(site.add("/teaser", PAYWALL))
    assert teaser.verdict == "paywall"
    assert PARAGRAPHS[0] in teaser.content
    footer = '<div class="subscribe"><h2>Subscribe now</h2><p>Get unlimited access.</p></div>'
    assert (await fetcher.fetch(site.add("/a", article(after=footer)))).verdict == "strong_ok"


async def test_an_articles_feed_is_not_requested(fetcher, site):
    link = '<link rel="alternate" type="application/rss+xml" href="/feed.xml">'
    result = await fetcher.fetch(site.add("/a", article(head=link)))
    assert result.metadata.feed_urls == [f"{site.url}/feed.xml"]
    assert (result.title, site.paths) == (TITLE, ["/a"])


@pytest.mark.parametrize(
    "reply",
    [
        Reply("", 302, {"Location": "/mills/tide"}),
        Reply("", 200, {"Refresh": "0; url=/mills/tide"}),
        Reply(page("", head='<meta http-equiv="refresh" content="0; url=/mills/tide">')),
        Reply(page('<script>location.replace("/mills/tide")</script>')),
    ],
    ids=["302", "header", "meta", "script"],
)
async def test_links_belong_to_a_redirects_target(fetcher, site, reply):
    site.add("/mills/tide", article(extra='<p>The same is true of <a href="wind">others</a>.</p>'))
    result = await fetcher.fetch(site.add("/old", lambda _: reply))
    assert (result.url, result.final_url) == (f"{site.url}/old", f"{site.url}/mills/tide")
    assert f"[others]({site.url}/mills/wind)" in result.content


@pytest.mark.parametrize("form", ["seconds", "date", "epoch"])
async def test_a_whole_host_waits_out_retry_after(fetcher, site, form):
    opens = int(time.time()) + 2
    early = []

    def limited(request):
        if (now := time.time()) >= opens:
            return Reply(article())
        early.append(request.path)
        stated = {"date": formatdate(opens, usegmt=True), "epoch": str(opens)}
        wait = stated.get(form, f"{opens - now + 0.1:.1f}")
        return Reply("Slow down", 429, {"Retry-After": wait, "Date": formatdate(now, usegmt=True)})

    results = await fetcher.fetch_all([site.add(f"/{n}", limited) for n in range(10)])
    assert [result.verdict for result in results] == ["strong_ok"] * 10
    assert len(early) <= 6  # Only those already on their way.


async def test_a_long_retry_after_returns_at_once(fetcher, site):
    limited = in_turn(Reply("Slow down", 429, {"Retry-After": "3600"}))
    with anyio.fail_after(10):
        results = await fetcher.fetch_all([site.add(f"/{n}", limited) for n in range(10)])
    assert {(result.verdict, result.reason) for result in results} == {("blocked", "rate_limited")}
    assert all(3590 < result.retry_after <= 3600 for result in results)
    assert len(site.requests) <= 6


@pytest.mark.parametrize(
    ("text", "codec", "reason"),
    [
        ("The mill is old. " * 600 + "Café, " * 6, "cp1252", "ok"),
        ("Le meunier a réparé la roue à marée basse, dès l’été. " * 30, "cp1252", "partial"),
        (
            "밀물 때 바닷물을 가두었다가 썰물 때 내보내어 물레방아를 돌렸다. " * 30,
            "euc-kr",
            "bad_response",
        ),
    ],
    ids=["a few letters", "every accent", "all of it"],
)
async def test_a_page_that_is_not_in_its_encoding_says_so(fetcher, site, text, codec, reason):
    body = f"<title>Mills</title><h1>Mills</h1><p>{text}</p>".encode(codec)
    reply = Reply(body, content_type="text/html; charset=utf-8")
    result = await fetcher.fetch(site.add("/a", lambda _: reply))
    assert result.reason == reason
    assert "not in the encoding that it names" in result.warnings[0]


@pytest.mark.parametrize("own", ["\ufffd", "&#55357;&#56832;", "&#xD83D;&#xde00;"])
async def test_replacement_characters_that_a_page_holds_are_its_own(fetcher, site, own):
    result = await fetcher.fetch(site.add("/a", article(extra="<p>It shows " + own * 9)))
    assert (result.reason, result.warnings) == ("ok", [])


async def test_a_page_that_was_garbled_before_it_came_is_not_ok(fetcher, site):
    """As Chrome hands it over, having decoded it."""
    text = "밀물 때 바닷물을 가두었다가 물레방아를 돌렸다. ".encode("euc-kr").decode(
        errors="replace"
    )
    result = await fetcher.fetch(site.add("/a", f"<title>Mills</title><p>{text * 40}</p>"))
    assert result.reason == "bad_response"


async def test_control_bytes_and_lone_surrogates_never_reach_a_result(fetcher, site):
    head = '<script type="application/ld+json">{"@type": "Article", "name": "a\\ud83d"}</script>'
    body = article("Mi\x00ll\x1b[2J\x07s", head, "<p>The bell\x07 rang\x00 at\x1b[31m dawn.</p>")
    result = await fetcher.fetch(site.add("/a", body))
    assert result.ok
    text = json.dumps(json.loads(result.to_json(trace=True)), ensure_ascii=False)
    text.encode("utf-8", "strict")
    assert "\\u00" not in text


@pytest.mark.parametrize(
    ("head", "attribute"),
    [("<style>.b { filter: blur(6px) }</style>", 'class="b"'), ("", 'style="filter:blur(6px)"')],
)
async def test_text_that_a_paywall_blurs_stays_hidden(fetcher, site, head, attribute):
    withheld = f"<div {attribute}>{''.join(f'<p>{each}</p>' for each in PARAGRAPHS[1:])}</div>"
    body = PAYWALL.replace('<div class="paywall">', f'{withheld}<div class="paywall">')
    result = await fetcher.fetch(site.add("/a", body.replace("</head>", f"{head}</head>")))
    assert result.verdict == "paywall"
    assert [each in result.content for each in PARAGRAPHS] == [True, False, False, False, False]


@pytest.mark.parametrize(("name", "verdict"), [("rest", "weak_ok"), ("comments", "strong_ok")])
async def test_a_page_whose_own_script_adds_to_it_is_not_yet_sure(fetcher, site, name, verdict):
    script = f"fetch('/more').then(r => r.text()).then(t => {name}.innerHTML = t)"
    body = article(extra=f'<div id="{name}"></div><script>{script}</script>')
    assert (await fetcher.fetch(site.add("/a", body))).verdict == verdict


@pytest.mark.parametrize(
    "error",
    [
        "<br />\n<b>Fatal error</b>:  Out of memory in <b>/a.php</b> on line <b>30</b><br />\n",
        '<!DOCTYPE html><body id="error-page"><div class="wp-die-message"><p>Sorry.</p></div>',
    ],
    ids=["PHP", "WordPress"],
)
async def test_a_page_that_its_server_gave_up_on_is_partial(fetcher, site, error):
    before, text, after = article().partition(f"<p>{PARAGRAPHS[4]}")
    result = await fetcher.fetch(site.add("/a", before + error))
    assert result.reason == "partial" and PARAGRAPHS[3] in result.content and result.warnings
    in_the_footer = await fetcher.fetch(site.add("/b", before + text + after + error))
    assert in_the_footer.verdict == "strong_ok"
