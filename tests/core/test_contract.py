import json
import pickle
import subprocess
import sys
from pathlib import Path
from typing import get_args

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adaptive_fetch import Attempt, Fetcher, Metadata, Options, Result, SyncFetcher, __version__
from adaptive_fetch.contract.reasons import REASONS
from adaptive_fetch.contract.vocabulary import Verdict
from adaptive_fetch_transports import ReplayBrowserTransport, ReplayTransport
from support.pages import PARAGRAPHS, article
from support.replay import replay

SAVED = Path(__file__).parent / "saved"
MIRROR = {
    "ok": True,
    "verdict": "weak_ok",
    "source": "browser",
    "finalUrl": "https://example.com/",
    "title": None,
    "content": "Cut in a pair: \ud83d",
    "summary": "Read.",
    "attempts": [{"source": "third_party_reader", "verdict": "discovered", "status": None, "x": 1}],
    "evidence": [],
    "warnings": [],
    "safetyFlags": [],
    "metadata": {"canonicalUrl": "", "description": None, "openGraph": {"title": "T"}},
    "browserMode": "auto",
    "browserSession": "isolated",
    "chromeUsed": True,
    "chromeRequired": False,
}
OUR_KEYS = {
    *("identity", "session", "contentScore", "wafDetected", "humanAction", "humanActionNeeded"),
    *("url", "reason", "status", "retryAfter", "contentType"),
}


@pytest.fixture(scope="module")
def result():
    with SyncFetcher(http=replay({"https://example.com/?token=hunter2": article()})) as fetcher:
        return fetcher.fetch("https://example.com/?token=hunter2")


def test_every_key_is_always_present(result):
    written = json.loads(result.to_json())
    assert written.keys() == MIRROR.keys() | OUR_KEYS
    assert written["attempts"] == []
    assert written["metadata"].keys() >= {"canonicalUrl", "feedUrls", "oEmbedUrls", "jsonLd"}
    [attempt] = json.loads(result.to_json(trace=True))["attempts"]
    assert attempt.keys() == {
        "source",
        "verdict",
        "url",
        "reason",
        "at",
        "status",
        "bytes",
        "elapsedMs",
    }


def test_every_verdict_has_a_reason():
    assert {meaning.verdict for meaning in REASONS.values()} == set(get_args(Verdict))


texts = st.text(max_size=20)
numbers = st.none() | st.integers(0, 2**40)
json_values = st.recursive(
    numbers | st.booleans() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)


@given(
    text=texts,
    verdict=st.sampled_from(get_args(Verdict)),
    score=st.floats(0, 1),
    attempts=st.lists(
        st.builds(
            Attempt, source=texts, verdict=texts, url=texts, reason=texts, at=texts, status=numbers
        ),
        max_size=3,
    ),
    metadata=st.none() | st.builds(Metadata, description=texts, json_ld=st.lists(json_values)),
)
def test_json_round_trip(result, text, verdict, score, attempts, metadata):
    changed = msgspec.structs.replace(
        result,
        content=text,
        verdict=verdict,
        content_score=score,
        attempts=attempts,
        metadata=metadata,
    )
    assert Result.from_json(changed.to_json(trace=True)) == changed
    assert Result.from_json(changed.to_json().encode()).attempts == []


def test_a_mirrors_output_is_read():
    read = Result.from_json(json.dumps(MIRROR | {"contentTruncated": True, "_traceSummary": "x"}))
    assert (read.source, read.session, read.url) == (
        "browser_isolated",
        "isolated",
        MIRROR["finalUrl"],
    )
    assert (read.content, read.attempts[0].source) == ("Cut in a pair: ", "reader")
    assert "cut" in read.warnings[0]
    assert Result.from_json(read.to_json(trace=True)) == read


@pytest.mark.parametrize("data", ["", "[]", "{}", json.dumps(MIRROR | {"verdict": "fine"})])
def test_other_json_is_a_value_error(data):
    with pytest.raises(ValueError, match=r"Expect|missing|Invalid"):
        Result.from_json(data)


def test_json_nested_without_end_is_a_value_error():
    with pytest.raises(ValueError, match="nested"):
        Result.from_json("[" * 1_000_000)


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.json")), ids=lambda path: path.name)
def test_results_of_each_release_open_whole(path):
    again = json.loads(Result.from_json(path.read_bytes()).to_json(trace=True))
    assert again.items() >= json.loads(path.read_bytes()).items()


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.har")), ids=lambda path: path.name)
def test_recordings_of_each_release_replay(path):
    with SyncFetcher(http=ReplayTransport.from_har(path)) as fetcher:
        assert PARAGRAPHS[0] in fetcher.fetch("https://example.com/old?token=any").content


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.renders")), ids=lambda path: path.name)
def test_renders_of_each_release_replay(path):
    with SyncFetcher(chrome=ReplayBrowserTransport.from_file(path), browser="required") as fetcher:
        assert PARAGRAPHS[0] in fetcher.fetch("https://example.com/app").content


def test_a_result_prints_short_and_shows_as_markdown(result):
    assert len(repr(result)) < 120
    assert "strong_ok" in repr(result)
    assert "hunter2" not in repr(result)
    assert PARAGRAPHS[0] in result._repr_markdown_()
    tricky = msgspec.structs.replace(result, content="<script>x</script> `<b>`")
    assert tricky._repr_markdown_().endswith("&lt;script>x&lt;/script> `<b>`")


def test_results_and_options_can_be_pickled(result):
    options = Options(timeout=3, allow_hosts=["10.0.0.0/8"], headers={"X-Team": "a"})
    assert pickle.loads(pickle.dumps((result, options))) == (result, options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"browser": "sometimes"}, "'auto' or 'never' or 'required'"),
        ({"format": "html"}, "'markdown' or 'text'"),
        ({"timeout": 0}, "positive"),
        ({"timeout": float("nan")}, "positive"),
        ({"max_bytes": "5MB"}, "positive integer"),
        ({"concurrency": True}, "positive integer"),
        ({"allow_private_network": "false"}, "True or False"),
        ({"allow_hosts": "localhost"}, "a list"),
        ({"allow_hosts": ["http://localhost/"]}, "host:port"),
        ({"selector": "p["}, "selector"),
        ({"proxy": "ftp://user:hunter2@proxy"}, "socks5"),
        ({"headers": {"X-Team": "hunter2\r\nB: c"}}, "one line"),
        ({"contact": "a\nb"}, "one line"),
        ({"http": object()}, "send"),
        ({"browser": "never", "browser_session": "user"}, "allows only"),
        ({"browser": "required", "browser_session": "none"}, "needs"),
        ({"browser_session": "interactive", "proxy": "http://proxy"}, "own Chrome"),
        ({"selector": "p", "metadata_only": True}, "choose one"),
    ],
)
def test_a_wrong_option_raises_and_names_what_is_allowed(options, message):
    with pytest.raises(ValueError, match=message) as raised:
        Fetcher(**options)
    assert "hunter2" not in str(raised.value)


def test_an_unknown_option_lists_the_known():
    with pytest.raises(TypeError, match=r"'timeuot'.*timeout"):
        Fetcher(timeuot=3)


def test_options_print_no_secret():
    assert "hunter2" not in repr(Options(proxy="http://u:hunter2@p", headers={"Cookie": "hunter2"}))


def test_the_import_loads_nothing_heavy():
    code = "import sys, adaptive_fetch as a; a.Result; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "httpx", "httpcore", "turbohtml", "anyio", "asyncio"} & set(loaded)


def test_the_version_is_the_distributions():
    from importlib.metadata import version

    assert version("adaptive-fetch") == __version__


def test_half_a_pair_anywhere_in_a_mirrors_output_is_dropped():
    halves = {"title": "Mills \ud83d", "metadata": {"jsonLd": [{"name": "\ud83d"}]}}
    read = Result.from_json(json.dumps(MIRROR | halves))
    assert Result.from_json(read.to_json()).metadata.json_ld == [{"name": ""}]


def test_a_notebook_ends_a_code_block_where_markdown_does(result):
    tricky = msgspec.structs.replace(result, content="```\n<a>\n```` \n<b>\n```\n<c>")
    assert tricky._repr_markdown_().endswith("<a>\n```` \n&lt;b>\n```\n<c>")
