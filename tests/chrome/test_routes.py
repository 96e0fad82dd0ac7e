"""An address whose fragment names a view, of an application that serves its home page whole."""

import pytest

from chrome.kit import LATE, STORY, app, has_story

VIEWS = """if (location.hash.endsWith("/note")) story.innerHTML = `<h1>A note</h1><p>${LATE}</p>`;
    if (location.hash.endsWith("/gone")) story.innerHTML = "<h1>Page not found</h1>";"""


@pytest.mark.parametrize("route", ["#/note", "#!/note"])
def test_the_view_replaces_the_home_page_though_it_is_shorter(fetcher, site, route):
    result = fetcher.fetch(site.add("/", app(VIEWS, STORY)) + route, browser="auto")
    assert result.ok and result.content == f"# A note\n\n{LATE}"


def test_a_variant_of_the_home_page_is_not_the_view(fetcher, site):
    site.add("/amp", app("", STORY))
    url = site.add("/", app(VIEWS, STORY, '<link rel="amphtml" href="/amp">'))
    assert LATE in fetcher.fetch(url + "#/note", browser="auto").content


def test_a_view_that_is_gone(fetcher, site):
    result = fetcher.fetch(site.add("/", app(VIEWS, STORY)) + "#/gone", browser="auto")
    assert result.reason == "not_found"


def test_without_chrome_the_page_is_in_doubt(fetcher, site):
    result = fetcher.fetch(site.add("/", app(VIEWS, STORY)) + "#/note", browser="never")
    assert result.reason == "uncertain" and has_story(result)


@pytest.mark.parametrize("fragment", ["#history", "#/", "#!", "#/2/1"])
def test_other_fragments_start_no_chrome(fetcher, site, fragment):
    result = fetcher.fetch(site.add("/", app(VIEWS, STORY)) + fragment, browser="auto")
    assert (result.verdict, result.source) == ("strong_ok", "fetch")
