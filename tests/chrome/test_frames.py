"""Pages that are little more than a frame."""

import anyio
import pytest

from adaptive_fetch import Fetcher, SyncFetcher
from adaptive_fetch.ladder.browser.render import FRAME_READ, FRAME_UNREAD
from adaptive_fetch_transports import RecordBrowserTransport, ReplayBrowserTransport
from chrome.kit import REQUIRED, STORY, app, has_story
from support.pages import LOGIN, NAVIGATION, PARAGRAPHS, article, page
from support.server import Reply, Site


def frame(url, style="width: 100%; height: 95vh"):
    return f'<iframe title="a > b" src="{url}" style="{style}"></iframe>'


@pytest.mark.parametrize(
    "outer",
    [page("%s"), page(f"{NAVIGATION}<h1>Our report</h1>%s")],
    ids=["alone", "under a heading"],
)
def test_the_page_of_another_origin_is_read_in_place_of_its_frame(fetcher, site, other_site, outer):
    inner = other_site.add("/story?a=1&copy=2", app("setTimeout(show, 100)"))
    url = site.add("/", outer % frame(inner.replace("&", "&amp;")))
    result = fetcher.fetch(url, browser="auto", headers={"X-Key": "for the first site"})
    assert has_story(result)
    assert (result.verdict, result.final_url, result.warnings) == ("strong_ok", inner, [FRAME_READ])
    assert not any("X-Key" in request.headers for request in other_site.requests)


def test_a_frame_that_has_not_loaded_yet_is_followed(fetcher, site, other_site):
    def slow(request):
        other_site.closing.wait(1)
        return Reply(article())

    assert has_story(fetcher.fetch(site.add("/", page(frame(other_site.add("/", slow))))))


@pytest.mark.parametrize(
    ("reply", "reason"), [(Reply(LOGIN), "login"), (Reply("<h1>Gone</h1>", 404), "not_found")]
)
def test_a_wall_in_the_frame_is_the_verdict(fetcher, site, other_site, reply, reason):
    url = site.add("/", page(frame(other_site.add("/", lambda _: reply))))
    assert fetcher.fetch(url).reason == reason


@pytest.mark.parametrize(
    "style",
    [
        "width: 300px; height: 250px",
        "width: 100%; height: 95vh; visibility: hidden",
        "width: 100%; height: 95vh; margin-top: 3000px",
    ],
)
def test_a_small_or_hidden_frame_is_not_the_page(fetcher, site, other_site, style):
    result = fetcher.fetch(site.add("/", page(frame(other_site.add("/", article()), style))))
    assert (result.reason, result.warnings) == ("empty", [])


def test_a_page_with_words_of_its_own_stays_the_page(fetcher, site, other_site):
    inner = other_site.add("/", article())
    short = fetcher.fetch(site.add("/short", page(f"<p>{PARAGRAPHS[0]}</p>{frame(inner)}")))
    assert (short.content.strip(), short.warnings) == (PARAGRAPHS[0], [FRAME_UNREAD.format(inner)])
    address = fetcher.fetch(site.add("/map", page(f"<h1>Us</h1><p>12 Mill Lane</p>{frame(inner)}")))
    assert "12 Mill Lane" in address.content
    whole = fetcher.fetch(site.add("/whole", page(STORY + frame(inner))))
    assert has_story(whole) and whole.warnings == []


def test_only_one_frame_is_followed(fetcher, site, other_site):
    inner = other_site.add("/", page(frame(f"{site.url}/")))
    result = fetcher.fetch(site.add("/", page(frame(inner))))
    assert (result.reason, result.warnings) == ("empty", [FRAME_UNREAD.format(inner)])


def test_a_frame_meets_the_guard(fetcher, site):
    with Site("127.0.0.2") as refused:
        result = fetcher.fetch(site.add("/", page(frame(refused.add("/", article())))))
    assert (result.reason, refused.connections) == ("empty", 0)


def test_a_frame_meets_its_own_robots_txt(fetcher, site, other_site):
    other_site.add("/robots.txt", "User-agent: *\nDisallow: /", content_type="text/plain")
    url = site.add("/", page(frame(other_site.add("/", article()))))
    result = fetcher.fetch(url, respect_robots=True)
    assert result.reason == "empty" and "robots" in [each.reason for each in result.attempts]


def test_a_followed_frame_is_recorded_without_its_secret(site, other_site):
    url = site.add("/", page(frame(other_site.add("/?token=open-sesame-1234", article()))))
    recorder = RecordBrowserTransport()

    async def record():
        async with Fetcher(**REQUIRED, chrome=recorder) as fetcher:
            await fetcher.fetch(url)
        await recorder.aclose()

    anyio.run(record)
    assert "sesame" not in str(recorder.to_dict())
    with SyncFetcher(**REQUIRED, chrome=ReplayBrowserTransport(recorder.to_dict())) as fetcher:
        assert has_story(fetcher.fetch(url))


def test_the_users_chrome_follows_no_frame(hands, site, other_site):
    inner = other_site.add("/", article())
    with SyncFetcher(**REQUIRED, browser_session="user", cdp_url=hands.url) as fetcher:
        result = fetcher.fetch(site.add("/", page(frame(inner))))
    assert (result.reason, result.warnings) == ("empty", [FRAME_UNREAD.format(inner)])


def test_an_object_is_a_frame_too(fetcher, site):
    site.add("/story", STORY)
    url = site.add("/", page('<object type="text/html" data="/story" width=900 height=900>'))
    assert has_story(fetcher.fetch(url, browser="auto"))


def test_a_frame_that_is_an_error_page_is_left_out(fetcher, site):
    result = fetcher.fetch(site.add("/", page(frame("/gone", "") + frame(site.add("/a", STORY)))))
    assert result.verdict == "strong_ok" and has_story(result)
    assert "Not Found" not in result.content
