"""JSON that the page loaded: when it is the content, and when it must not be."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adaptive_fetch import SyncFetcher
from adaptive_fetch.extraction.page import Page
from adaptive_fetch.ladder.browser import render as policy
from adaptive_fetch.ladder.browser.network_json import read_json
from adaptive_fetch.transport import BrowserResponse, LoadedJson
from adaptive_fetch_transports import ReplayBrowserTransport
from chrome.kit import app, data, has_story
from support.pages import LOGIN, PARAGRAPHS, PAYWALL, SHELL, TITLE, article, page
from support.replay import replay

URL = "https://example.com/stories/tide-mills"
TEXT = "\n\n".join(PARAGRAPHS)
HTML = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
STORY = {"title": TITLE, "body": TEXT}


def read(loaded, html=SHELL, over_http=SHELL, **options):
    bodies = [{"url": f"https://example.com{k}", "body": json.dumps(v)} for k, v in loaded.items()]
    view = {"html": html, "json": bodies}
    chrome = ReplayBrowserTransport({"renders": [{"url": URL, "views": [view]}]})
    with SyncFetcher(http=replay({URL: over_http}), chrome=chrome) as fetcher:
        return fetcher.fetch(URL, **options)


def test_real_chrome_hands_over_json_without_a_second_request(fetcher, site, monkeypatch):
    monkeypatch.setattr(policy, "IDLE_PATIENCE", 0.1)
    data(site, "/api/mills", STORY | {"csrfToken": "sesame " * 20})
    data(site, "/api/config", {"title": "Settings", "text": "A setting in words. " * 99})
    url = site.add("/mills", app("get('/api/mills'); get('/api/config')", "<canvas></canvas>"))
    result = fetcher.fetch(url, browser="auto")
    assert (result.ok, result.source, result.session) == (True, "network_api", "isolated")
    assert (result.final_url, result.title) == (url, TITLE) and has_story(result)
    assert "sesame" not in result.content and "setting" not in result.content
    assert result.safety_flags == ["network_api_discovered"]
    assert result.attempts[-1].url == site.url + "/api/mills"
    assert site.paths.count("/api/mills") == 1


def test_a_deeply_nested_body_is_read_whole():
    node = {"text": "The innermost item of a list, &#" + "1" * 5000 + "; and all."}
    for _ in range(20):
        node = {"children": [node]}
    assert "innermost" in read({"/api": {"title": TITLE, "blocks": [*BLOCKS, node]}}).content


BLOCKS = [{"type": "paragraph", "id": "a1", "data": {"text": text}} for text in PARAGRAPHS]
OTHER = {"slug": "windmills", "title": "Windmills", "body": "Sails turn in the wind all day. " * 40}


@pytest.mark.parametrize(
    "value",
    [
        STORY,
        {"data": {"post": {"headline": TITLE, "paragraphs": PARAGRAPHS}}},
        {"data": {"body": TEXT}},
        [{"title": {"rendered": TITLE}, "content": {"rendered": HTML}}],
        {"title": TITLE, "blocks": BLOCKS},
        {"title": TITLE, "body_html": HTML, "body_markdown": TEXT, "summary": PARAGRAPHS[0]},
        {"posts": [OTHER, STORY | {"slug": "tide-mills"}]},
        STORY | {"related": [OTHER], "paywall": {"active": False}, "isPremium": False},
    ],
)
def test_shapes_of_content(value):
    result = read({"/api/query": value})
    assert result.source == "network_api" and has_story(result) and "Sails" not in result.content


def test_a_thin_page_gives_way_to_the_record_that_bears_its_title():
    result = read({"/a": OTHER, "/b": STORY}, page(f"<h1>{TITLE}</h1><p>Drawn below.</p><canvas>"))
    assert (result.verdict, result.source) == ("strong_ok", "network_api") and has_story(result)


@pytest.mark.parametrize(
    "loaded",
    [
        {"/analytics/events": STORY},
        {"/api/siteConfig": STORY},
        {"/oauth/token": STORY},
        {"/static/en.json": {"welcome_text": TEXT, "help_text": TEXT}},
        {"/api": {"consent": STORY, "accessToken": TEXT}},
        {"/api": {"title": TITLE, "body": "eyJhbGciOiJIUzI1NiJ9" * 60}},
        {"/api": {"title": TITLE, "content": ".mill { color: red; margin: 0 auto } " * 60}},
        {"/api/latest": [OTHER, STORY]},
        {"/api": STORY | {"isPaywalled": True}},
        {"/api": STORY | {"access": "subscribers"}},
        {"/api": STORY, "/api/me": {"hasAccess": False}},
    ],
)
def test_what_never_becomes_content(loaded):
    result = read(loaded)
    assert (result.reason, result.content, result.safety_flags) == ("empty", "", [])


@pytest.mark.parametrize(
    "html", [PAYWALL, LOGIN, page(f"<h1>{TITLE}</h1><p>Become a member for the rest.</p>")]
)
def test_it_never_wins_past_a_wall(html):
    result = read({"/api/tide-mills": STORY}, html)
    assert result.source != "network_api" and PARAGRAPHS[-1] not in result.content


def test_it_never_replaces_a_page_that_shows_its_content_nor_answers_a_selector():
    loaded = {"/api/tide-mills": STORY | {"body": TEXT * 5}}
    assert read(loaded, article()).source == "browser_isolated"
    assert read(loaded, selector="article").reason == "selector_no_match"


KEYS = st.sampled_from(["title", "body", "content", "id", "access", "paywall", "data", "rendered"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=9) | st.sampled_from([TEXT, HTML]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(VALUES)
def test_any_json_is_safe_and_a_token_never_shows(value):
    secret = "open sesame, said the miller to the gate of his pond " * 9
    body = json.dumps({"data": value, "auth": {"body": secret}, "refresh_token": secret})
    loaded = (LoadedJson(url=URL, body=body), LoadedJson(url=URL, body=body[:-1]))
    found = read_json(BrowserResponse(url=URL, json=loaded), Page(), "markdown")
    assert found is None or (found[2].ok and "sesame" not in found[1].content)
