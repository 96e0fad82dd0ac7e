"""The steps that follow a page's links to its feed and its oEmbed answer."""

from html import escape

import pytest

from documents.reading import fetch
from support.pages import CHALLENGE, PARAGRAPHS, PAYWALL, TITLE, article, page, shell

pytestmark = pytest.mark.anyio

FEED = '<link rel="alternate" type="application/rss+xml" href="/feed">'
OEMBED = '<link rel="alternate" type="application/json+oembed" href="/oembed">'
POST = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
OTHER = POST.replace("mill", "barn")


def item(link="/post", html=POST, tag="content:encoded"):
    body = f"<{tag}>{escape(html)}</{tag}>"
    return f"<item><title>{TITLE}</title><link>{escape(link)}</link>{body}</item>"


def serve_feed(site, *items):
    site.add("/feed", f"<rss><channel>{''.join(items)}</channel></rss>", content_type="text/xml")


def with_head(html, head):
    return html.replace("</head>", f"{head}</head>")


@pytest.mark.parametrize(
    ("html", "status"),
    [(shell(), 200), (PAYWALL, 200), (CHALLENGE, 403)],
    ids=["shell", "paywall", "challenge"],
)
async def test_a_page_is_served_by_its_own_entry(site, html, status):
    serve_feed(site, item("/newer", OTHER), item(), item("/older", OTHER))
    result = await fetch(url := site.add("/post", with_head(html, FEED), status=status))
    assert (result.verdict, result.source) == ("strong_ok", "public_endpoint")
    assert (result.final_url, result.title) == (url, TITLE)
    assert result.content == "\n\n".join([f"# {TITLE}", *PARAGRAPHS])
    assert result.attempts[-1].url == f"{site.url}/feed"


@pytest.mark.parametrize(
    "entry",
    [item("/post/?utm_source=rss"), item("/p%6Fst#atom-all"), item(tag="description")],
    ids=["tracking", "spelling", "in the description"],
)
async def test_the_entry_is_found_however_it_is_written(site, entry):
    serve_feed(site, entry)
    headers = {"Link": '</feed>; rel="alternate"; type="application/rss+xml"'}
    result = await fetch(site.add("/post", shell(), headers=headers))
    assert result.ok and PARAGRAPHS[4] in result.content


@pytest.mark.parametrize(
    "items",
    [
        [item("/post-2")],
        [item("/post?id=2")],
        [item("/post#comment-7")],
        [item("https://example.com/post")],
        [item("/")],
        [item(), item(html=OTHER)],
    ],
    ids=["path", "query", "comment", "host", "canonical home page", "one link for all"],
)
async def test_other_posts_never_win(site, items):
    serve_feed(site, *items)
    result = await fetch(site.add("/post", shell(f'{FEED}<link rel="canonical" href="/">')))
    assert (result.verdict, result.content) == ("browser_required", "")
    assert site.paths == ["/post", "/feed"]


@pytest.mark.parametrize(
    "entry",
    [
        item(html=f"{PARAGRAPHS[0]} {PARAGRAPHS[1]}", tag="description"),
        item(html=PARAGRAPHS[0]),
        item(html=f"{POST}<p>And then [&hellip;]</p>"),
        item(html=f'{POST}<a href="/post">Continue reading</a>'),
    ],
    ids=["summary", "short", "ellipsis", "read more"],
)
async def test_an_excerpt_fills_the_content_and_is_not_ok(site, entry):
    serve_feed(site, entry)
    result = await fetch(site.add("/post", shell(FEED)))
    assert result.verdict == "browser_required" and result.content.startswith(PARAGRAPHS[0])


@pytest.mark.parametrize(
    ("html", "options"),
    [(article(), {}), (shell(), {"public_endpoints": False})],
    ids=["article", "switched off"],
)
async def test_nothing_more_is_requested(site, html, options):
    await fetch(site.add("/post", with_head(html, FEED + OEMBED)), **options)
    assert site.paths == ["/post"]


async def test_links_to_a_server_that_is_not_allowed_are_skipped(site, other_site):
    head = (FEED + OEMBED).replace('href="', f'href="{other_site.url}')
    serve_feed(site, item())
    result = await fetch(site.add("/post", shell(head)), allow_hosts=[site.host])
    assert result.verdict == "browser_required" and other_site.connections == 0
    assert [
        each.reason.split(":")[0] for each in result.attempts if each.source in ("feed", "oembed")
    ] == ["private_network"] * 2


@pytest.mark.parametrize(
    ("body", "status"),
    [("<rss", 200), ("[]", 200), (POST, 200), ("", 500)],
    ids=["cut", "JSON", "HTML", "500"],
)
async def test_a_bad_answer_leaves_the_verdict_alone(site, body, status):
    site.add("/feed", body, status=status)
    site.add("/oembed", body, status=status)
    result = await fetch(site.add("/post", shell(FEED + OEMBED)))
    assert (result.verdict, result.content) == ("browser_required", "")
    assert site.paths == ["/post", "/feed", "/oembed"]


@pytest.mark.parametrize(
    "answer",
    [
        '{"type": "rich", "title": "A mill", "html": "<p>It turns.</p><script>go()</script>"}',
        "<oembed><type>rich</type><title>A mill</title><html>&lt;p>It turns.</html></oembed>",
    ],
    ids=["JSON", "XML"],
)
async def test_oembed_describes_a_shell_but_does_not_make_it_ok(site, answer):
    site.add("/oembed", answer)
    headers = {"Link": f'<{site.url}/oembed>; rel="alternate"; type="application/json+oembed"'}
    result = await fetch(site.add("/post", shell(), headers=headers))
    assert (result.verdict, result.content) == ("browser_required", "A mill\n\nIt turns.")


async def test_oembed_serves_a_page_that_has_nothing_to_read(site):
    site.add(
        "/oembed",
        '{"type": "photo", "title": "A mill", "author_name": "A. Miller", "url": "https://example.com/a.jpg"}',
    )
    result = await fetch(site.add("/post", page("<video></video>", head=OEMBED)))
    assert (result.verdict, result.source) == ("weak_ok", "public_endpoint")
    assert result.content == "# A mill\n\nBy A. Miller\n\n![A mill](https://example.com/a.jpg)"


@pytest.mark.parametrize(
    ("path", "link"),
    [("/blog/post", "/blog"), ("/blog/post", "/blog/hello"), ("/app#/post/2", "/app")],
)
async def test_a_canonical_for_all_pages_draws_no_entry(site, path, link):
    serve_feed(site, item(link, OTHER))
    html = shell(f'{FEED}<link rel="canonical" href="{link}">')
    site.add(path.partition("#")[0], html.replace(">App<", ">Glazes for stoneware pots<"))
    assert (await fetch(site.url + path)).verdict == "browser_required"
