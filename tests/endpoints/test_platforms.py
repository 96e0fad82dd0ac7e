"""Each platform through the replay transport: its content, and each way in which it can fail."""

import json
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adaptive_fetch import Result, SyncFetcher
from adaptive_fetch.contract.text import printable
from documents.pdfs import lines, pdf, wrapped
from endpoints.samples import (
    ANSWERS,
    ARXIV,
    BLUESKY,
    CDN,
    ISSUE,
    JSON,
    PAPER,
    REDDIT,
    REPO,
    SAMPLES,
    STACK,
    atom,
    bluesky_post,
    discourse_post,
    github_comment,
    in_base64,
    listing,
    read,
)
from support.pages import PARAGRAPHS, PAYWALL, article
from support.replay import replay

pytestmark = pytest.mark.anyio
each_platform = pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
FIREBASE = "https://hacker-news.firebaseio.com/v0/item"


@pytest.fixture
def anyio_backend():  # The mapping is pure; test_ladder.py runs the step on both.
    return "asyncio"


def assert_in_order(content, expected):
    at = 0
    for text in expected:
        assert text in content[at:], f"{text!r} is not after offset {at} in:\n{content}"
        at = content.index(text, at) + len(text)


@each_platform
async def test_the_whole_thing_comes_back(sample):
    result, asked = await read(sample.url, sample.answers, contact="ops@example.com")
    assert (result.verdict, result.source) == (sample.verdict, "public_endpoint")
    assert_in_order(result.content, sample.expected)
    assert result.final_url == sample.url
    assert result.title
    if sample.verdict == "strong_ok":
        assert len(asked) == len(sample.answers) == len(result.attempts)


@each_platform
async def test_text_has_no_markup(sample):
    result, _ = await read(sample.url, sample.answers, format="text", contact="ops@example.com")
    assert result.ok
    assert not any(mark in result.content for mark in ("# ", "**", "](", "```", "<p>", "\\"))


FAILURES = {
    "rate limited": (429, "Slow down", {"retry-after": "3600"}),
    "down": (503, "<h1>Down</h1>"),
    "not json": (200, '{"cut": ', JSON),
    "null": (200, "null", JSON),
    "an empty body": (200, "", JSON),
    "another shape": {"data": {"title": 5}},
    "a list": [1, 2],
}


ANY_DOCUMENT = {("wayback", each) for each in ("not json", "null", "another shape", "a list")}


@pytest.mark.parametrize(
    ("name", "failure"), sorted(set(product(SAMPLES, ["nothing", *FAILURES])) - ANY_DOCUMENT)
)
async def test_the_page_is_read_when_the_api_fails(name, failure):
    sample = SAMPLES[name]
    answer = sample.nothing if failure == "nothing" else FAILURES[failure]
    answers = {next(iter(sample.answers)): answer, sample.url.partition("#")[0]: article()}
    result, _ = await read(sample.url, answers, contact="ops@example.com")
    assert (result.verdict, result.source) == ("strong_ok", "fetch")
    assert PARAGRAPHS[0] in result.content
    assert result.attempts[0].verdict == "no_match"
    assert not any("internal_error" in attempt.reason for attempt in result.attempts)


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


ODD_VALUES = [None, "", "\x1b[2J\ud83d\x00", -1, 1e300, True, [], [None], {}, {"a": 1}]
# Open Library's turns are a second apart.
QUICK = [each for name, each in SAMPLES.items() if name != "open library"]


@settings(max_examples=300)
@given(st.sampled_from(QUICK), st.data())
def test_any_field_may_change(sample, data):
    answers = {
        url: json.loads(json.dumps(body)) if isinstance(body, dict | list) else body
        for url, body in sample.answers.items()
    }
    *path, last = data.draw(st.sampled_from([each for each in places(answers) if each]))
    holder = answers
    for key in path:
        holder = holder[key]
    value = data.draw(st.sampled_from(ODD_VALUES))
    holder[last] = value if path else (200, json.dumps(value), JSON)
    with SyncFetcher(http=replay(answers), browser="never", rate_per_host=None) as fetcher:
        result = fetcher.fetch(sample.url)
    assert not any("internal_error" in attempt.reason for attempt in result.attempts)
    shown = "".join([result.content, result.title or "", *result.warnings])
    assert printable(shown) == shown
    assert Result.from_json(result.to_json(trace=True)) == result


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com/topics/python",
        "https://github.com/acme",
        "https://github.com/acme/kiln/pull/8/files",
        "https://github.com.example.com/acme/kiln",
        "https://en.wikipedia.org/wiki/Special:Random",
        "https://en.wikipedia.org/wiki/Kiln?oldid=5",
        "https://news.ycombinator.com/user?id=1",
        "https://news.ycombinator.com/item?id=1/../x",
        "https://stackoverflow.com/questions/tagged/python",
        "https://www.youtube.com/@acme",
        "https://web.archive.org/web/2020*/example.com",
        "https://example.com/package/kiln",
        "https://example.com/@ann/an-essay-12ab",
        "https://example.com/project/kiln/settings",
    ],
)
async def test_other_urls_cost_no_request(url):
    result, asked = await read(url, {url: article()})
    assert (result.source, asked) == ("fetch", [url])


async def test_a_file_is_code_that_nothing_in_it_can_close():
    raw = "https://raw.githubusercontent.com/acme/kiln/feature/hot/a%20b.py"
    result, _ = await read(
        "https://github.com/acme/kiln/blob/feature/hot/a%20b.py", {raw: "if a:\r\n\tb\r\n```\r\n"}
    )
    assert "````python\nif a:\n\tb\n```\n````" in result.content


async def test_a_file_comes_from_the_api_when_the_raw_host_is_limited():
    answers = {
        "https://raw.githubusercontent.com/acme/kiln/main/a.md": (429, ""),
        f"{REPO}/contents/a.md?ref=main": {"content": in_base64("*Hot*")},
    }
    result, _ = await read("https://github.com/acme/kiln/blob/main/a.md", answers)
    assert result.content.endswith("*Hot*")


@pytest.mark.parametrize("answer", [b"\x89PNG\r\n\x00\x00", (404, "404: Not Found")])
async def test_a_binary_or_missing_file_leaves_the_page(answer):
    url = "https://github.com/acme/kiln/blob/main/a.png"
    raw = "https://raw.githubusercontent.com/acme/kiln/main/a.png"
    assert (await read(url, {raw: answer, url: article()}))[0].source == "fetch"


async def test_github_paging_stops_at_its_bound_with_a_warning():
    answers, url = {f"{REPO}/issues/7": ISSUE}, f"{REPO}/issues/7/comments?per_page=100"
    for page in range(1, 13):
        following = f"https://api.github.com/repositories/1/issues/7/comments?page={page + 1}"
        answers[url] = (200, [github_comment(page, "Hi")], {"link": f'<{following}>; rel="next"'})
        url = following
    result, _ = await read("https://github.com/acme/kiln/issues/7", answers)
    assert (result.verdict, result.content.count("Hi")) == ("weak_ok", 10)
    assert result.warnings == ["The comments after the first 10 were left out."]


async def test_github_paging_stays_on_the_api():
    comments = (200, [github_comment(1, "Hi")], {"link": '<https://example.com/>; rel="next"'})
    answers = {f"{REPO}/issues/7": ISSUE, f"{REPO}/issues/7/comments?per_page=100": comments}
    result, asked = await read("https://github.com/acme/kiln/issues/7", answers)
    assert "Hi" in result.content
    assert "https://example.com/" not in asked


async def test_firebase_stands_in_for_algolia_in_rank_order():
    answers = {
        f"{FIREBASE}/1.json": {"id": 1, "title": "Kilns", "by": "ann", "kids": [4, 2, 6]},
        f"{FIREBASE}/4.json": {"id": 4, "text": "Best", "kids": [5]},
        f"{FIREBASE}/5.json": {"id": 5, "text": "Agreed"},
        f"{FIREBASE}/2.json": {"id": 2, "text": "Next"},
        f"{FIREBASE}/6.json": {"id": 6, "text": "Spam", "dead": True},
    }
    result, _ = await read("https://news.ycombinator.com/item?id=1", answers)
    assert result.verdict == "strong_ok"
    assert_in_order(result.content, ["Best", "reply to 1", "Agreed", "Next"])
    assert "Spam" not in result.content


async def test_firebase_is_bounded():
    answers = {
        f"{FIREBASE}/{n}.json": {"id": n, "text": "Hi", "kids": [n + 1]} for n in range(1, 99)
    }
    result, asked = await read("https://news.ycombinator.com/item?id=1", answers)
    assert (result.verdict, len(asked)) == ("weak_ok", 52)
    assert "left out" in result.warnings[0]


async def test_reddit_falls_back_on_atom_and_then_on_the_title():
    post = "<entry><id>t3_abc</id><title>Kiln</title><content type='html'>Hot</content></entry>"
    comment = (
        "<entry><author><name>/u/bo</name></author><content type='html'>Nice</content></entry>"
    )
    answers = {
        f"{REDDIT}.json?raw_json=1": (403, "<html>Blocked</html>"),
        f"{REDDIT}/.rss": atom(post, comment),
        f"https://www.reddit.com/oembed?url={REDDIT}/": {"title": "Kiln"},
    }
    result, _ = await read(REDDIT, answers)
    assert_in_order(result.content, ["# Kiln", "Hot", "1. bo", "Nice"])
    result, _ = await read(REDDIT, answers | {f"{REDDIT}/.rss": (410, "")})
    assert (result.verdict, result.content) == ("weak_ok", "# Kiln")


async def test_a_reddit_share_link_is_followed_to_its_thread():
    url = "https://www.reddit.com/r/pots/s/Ab1"
    answers = {url: (301, "", {"location": f"{REDDIT}/"}), f"{REDDIT}/": (403, "Blocked")}
    assert (await read(url, answers | SAMPLES["reddit"].answers))[0].title == "Kiln"


async def test_reddit_says_that_comments_were_not_loaded():
    thread = [
        listing(("t3", {"title": "Kiln", "selftext": "Hot"})),
        listing(("more", {"count": 9})),
    ]
    result, _ = await read(REDDIT, {f"{REDDIT}.json?raw_json=1": thread})
    assert result.warnings == ["About 9 more comments were left out."]


async def test_an_abstract_alone_is_weak_after_html_and_pdf_were_tried():
    result, asked = await read("https://arxiv.org/abs/2104.12255", {f"{ARXIV}2104.12255": PAPER})
    assert (result.verdict, result.metadata.author) == ("weak_ok", "Ann Lee")
    assert [url.split("/")[3] for url in asked] == ["api", "html", "pdf", "abs"]


@pytest.mark.parametrize("html", [(404, "No HTML"), "<p>The conversion to HTML failed.</p>"])
async def test_a_paper_without_html_is_read_from_its_pdf(html):
    answers = {
        f"{ARXIV}2104.12255": PAPER,
        "https://arxiv.org/html/2104.12255": html,
        "https://arxiv.org/pdf/2104.12255": pdf(lines(wrapped(PARAGRAPHS, 90))),
    }
    result, _ = await read("https://arxiv.org/abs/2104.12255", answers)
    assert (result.verdict, result.title) == ("strong_ok", "On kilns")
    assert_in_order(result.content, ["Kilns are hot.", *PARAGRAPHS])


async def test_the_full_text_does_not_need_the_arxiv_api():
    answers = {f"{ARXIV}2104.12255": (503, ""), "https://arxiv.org/html/2104.12255": article()}
    result, _ = await read("https://arxiv.org/pdf/2104.12255.pdf", answers)
    assert result.verdict == "strong_ok"
    assert PARAGRAPHS[-1] in result.content


async def test_wikipedia_falls_back_on_the_action_api():
    action = "https://en.wikipedia.org/w/api.php?action=parse&page=Kiln&prop=text&redirects&format=json&formatversion=2"
    url = "https://en.wikipedia.org/wiki/Kiln"
    result, _ = await read(url, {action: {"parse": {"title": "Kilns", "text": "<p>Hot.</p>"}}})
    assert result.content == "# Kilns\n\nHot."
    result, _ = await read(url, {action: {"error": {"code": "missingtitle"}}, url: article()})
    assert result.source == "fetch"


async def test_npm_takes_an_exact_version_and_the_newer_routes():
    answers = {
        f"{CDN}/package.json": {"name": "@acme/kiln"},
        "https://data.jsdelivr.com/v1/packages/npm/@acme/kiln@1.2.3": {
            "files": [{"name": "README"}]
        },
        f"{CDN}/README": "Fires pots.",
    }
    result, _ = await read("https://www.npmjs.com/package/%40acme/kiln/v/1.2.3", answers)
    assert result.content == "# @acme/kiln 1.2.3\n\nFires pots."


@pytest.mark.parametrize(
    ("host", "site"),
    [
        ("math.stackexchange.com", "math"),
        ("ru.stackoverflow.com", "ru.stackoverflow"),
        ("mathoverflow.net", "mathoverflow.net"),
    ],
)
async def test_a_link_to_an_answer_gives_its_question(host, site):
    answers = {
        f"{STACK}/answers/9?site={site}": {"items": [{"question_id": 7}]},
        f"{STACK}/questions/7?site={site}&filter=withbody": {
            "items": [{"title": "Why", "body": "Hot"}]
        },
        ANSWERS.replace("stackoverflow", site): {"items": [{"answer_id": 9, "body": "Fire"}]},
    }
    result, _ = await read(f"https://{host}/a/9/123", answers)
    assert_in_order(result.content, ["Hot", "the linked answer", "Fire"])


async def test_a_doi_gives_the_publishers_text_or_else_the_abstract():
    sample = SAMPLES["doi"]
    answers = sample.answers | {sample.url: (302, "", {"location": "https://example.com/paper"})}
    result, _ = await read(sample.url, answers | {"https://example.com/paper": article()})
    assert (result.verdict, result.source) == ("strong_ok", "fetch")
    result, _ = await read(sample.url, answers | {"https://example.com/paper": PAYWALL})
    assert (result.verdict, result.final_url) == ("weak_ok", "https://example.com/paper")


async def test_another_agencys_doi_is_asked_of_the_resolver():
    answers = {
        "https://api.crossref.org/works/10.5281/a": (404, "Resource not found."),
        "https://doi.org/10.5281/a": {"title": "Kiln data", "author": [{"literal": "A lab"}]},
    }
    result, _ = await read("https://dx.doi.org/10.5281/a", answers)
    assert (result.title, result.metadata.author) == ("Kiln data", "A lab")


async def test_a_long_post_that_x_cut_is_weak():
    sample = SAMPLES["x"]
    cut = {"html": '<p>It goes on and… <a href="https://t.co/a">pic.x.com/a</a></p>'}
    result, _ = await read(sample.url, dict.fromkeys(sample.answers, cut))
    assert result.verdict == "weak_ok"


async def test_a_long_topic_is_read_around_the_linked_post():
    base, ids = "https://forum.example.com/t/5", range(102, 1102)
    topic = {"title": "Kilns", "post_stream": {"posts": [discourse_post(1)], "stream": [101, *ids]}}
    answers = {f"{base}.json": topic}
    for at in range(0, 1000, 20):
        query = "&".join(f"post_ids[]={n}" for n in ids[at : at + 20])
        posts = [discourse_post(n - 100) for n in ids[at : at + 20]]
        answers[f"{base}/posts.json?{query}"] = {"post_stream": {"posts": posts}}
    result, _ = await read(f"{base}/900", answers)
    assert_in_order(result.content, ["Post 1.", "the linked post", "Post 900.", "Post 1001."])
    assert result.warnings == ["500 of the topic's posts were left out."]


LOGGED_IN_ONLY = [{"val": "!no-unauthenticated"}]


@pytest.mark.parametrize(
    "post",
    [
        bluesky_post("ann", "Secret", labels=LOGGED_IN_ONLY),
        bluesky_post("ann", "Secret", author={"handle": "ann", "labels": LOGGED_IN_ONLY}),
        bluesky_post("ann", "Secret", {"labels": {"values": LOGGED_IN_ONLY}}),
    ],
)
async def test_a_wish_not_to_be_shown_to_logged_out_readers_is_honoured(post):
    url = SAMPLES["bluesky"].url
    answers = {BLUESKY: {"thread": {"post": post}}, url: article()}
    result, asked = await read(url, answers, allow_archive=True, allow_third_party_reader=True)
    assert (result.verdict, result.content, asked) == ("auth_required", "", [BLUESKY])

    quoting = {"record": {**post, "value": post["record"]}}
    others = {"parent": {"post": post}, "replies": [{"post": post}]}
    thread = {"post": bluesky_post("bo", "Open", embed=quoting), **others}
    result, _ = await read(url, {BLUESKY: {"thread": thread}})
    assert result.ok
    assert "Secret" not in result.to_json(trace=True)
    assert result.warnings == ["Posts that are only for logged-in readers were left out."]


@pytest.mark.parametrize(
    ("url", "api", "answer"),
    [
        (
            "https://bsky.app/profile/ann",
            "https://public.api.bsky.app/xrpc/app.bsky.actor.getProfile?actor=ann",
            {"handle": "ann", "description": "Potter"},
        ),
        (
            "https://example.com/@ann",
            "https://example.com/api/v1/accounts/lookup?acct=ann",
            {"acct": "Ann", "note": "<p>Potter</p>"},
        ),
    ],
)
async def test_a_profile_without_its_posts_is_weak(url, api, answer):
    result, asked = await read(url, {api: answer})
    assert (result.verdict, asked[-1]) == ("weak_ok", url)
    assert "Potter" in result.content


RAW = "https://raw.githubusercontent.com/acme/kiln/main"
BLOB = "https://github.com/acme/kiln/blob/main"


async def test_a_repositorys_links_and_images_lead_where_they_do_on_the_site():
    text = '[a](/a.md) [b](../b.md) ![c](c.png) <img src="/d.png" alt="d"> `<a href="/e">`'
    result, _ = await read(f"{BLOB}/docs/x.md", {f"{RAW}/docs/x.md": text})
    files = BLOB.replace("blob", "raw")
    assert result.content.endswith(
        f"[a]({BLOB}/a.md) [b]({BLOB}/b.md) ![c]({files}/docs/c.png) ![d]({files}/d.png) "
        '`<a href="/e">`'
    )


async def test_a_file_that_is_not_utf_8_keeps_its_letters():
    text = "Größe und Gewicht für die Mühle"
    result, _ = await read(f"{BLOB}/a.txt", {f"{RAW}/a.txt": text.encode("latin-1")})
    assert text in result.content


async def test_a_pointer_to_a_large_file_is_not_the_file():
    pointer = "version https://example.com/spec/v1\noid sha256:ab12\nsize 9000000\n"
    result, _ = await read(f"{BLOB}/a.csv", {f"{RAW}/a.csv": pointer, f"{BLOB}/a.csv": article()})
    assert result.source == "fetch"


async def test_an_old_arxiv_id_is_asked_for_without_its_subject_class():
    _, asked = await read("https://arxiv.org/abs/math.GT/0309136", {})
    assert asked[0].endswith("id_list=math/0309136")


async def test_answers_that_are_counted_but_not_given_are_warned_of():
    api = "https://api.stackexchange.com/2.3/questions/1"
    tex = r"$\{a_{1} * b\}$"
    body = f'<p>Is <span class="math-container">{tex}</span> a set?</p>'
    question = {"items": [{"title": "Sets", "body": body, "answer_count": 2}]}
    answers = {
        f"{api}?site=math&filter=withbody": question,
        f"{api}/answers?site=math&filter=withbody&sort=votes&pagesize=100": {"items": []},
    }
    result, _ = await read("https://math.stackexchange.com/q/1", answers)
    assert tex in result.content
    assert "counts 2 replies and gave 0" in result.warnings[0]
    assert result.warnings[1].startswith("The comments could not be read")


async def test_posts_that_a_topic_lists_but_does_not_give_are_warned_of():
    url = "https://example.com/t/1"
    topic = {
        "title": "Kilns",
        "post_stream": {"posts": [{"id": 1, "cooked": "Hot"}], "stream": [1, 2]},
    }
    more = {"post_stream": {"posts": []}}
    result, _ = await read(url, {f"{url}.json": topic, f"{url}/posts.json?post_ids[]=2": more})
    assert "gave 0" in result.warnings[0]


async def test_the_date_of_a_post_on_x_is_its_last_link():
    url = "https://x.com/ann/status/7"
    html = '<p>Due May 1, 2020</p>Ann <a href="/7">March 5, 2019</a><script src="/w.js"></script>'
    embed = {f"https://publish.x.com/oembed?url={url}&omit_script=true": {"html": html}}
    result, _ = await read(url, embed)
    assert result.metadata.published == "2019-03-05"
