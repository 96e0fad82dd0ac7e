import json

import pytest

from adaptive_fetch import Fetcher
from adaptive_fetch_transports import RecordTransport, ReplayTransport
from support.pages import PARAGRAPHS, article
from support.replay import entry, replay
from support.server import LOCAL, Reply, closed_port

pytestmark = pytest.mark.anyio


async def read(transport, *urls, **options):
    async with Fetcher(**LOCAL, http=transport) as fetcher:
        return [await fetcher.fetch(url, **options) for url in urls]


async def test_a_recording_replays_the_same_results(site, tmp_path):
    korean = article(paragraphs=["밀물 때 바닷물을 가두었다가 썰물 때 흘려보냅니다."] * 5)
    cut = b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n" + article().encode()
    urls = [
        site.add("/old", "", 301, {"Location": site.add("/utf8", korean)}),
        site.add("/legacy", korean.encode("euc-kr"), content_type="text/html; charset=euc-kr"),
        site.add("/cut", lambda request: request.socket.sendall(cut)),
        f"http://127.0.0.1:{closed_port()}/",
    ]
    live = await read(RecordTransport(tmp_path / "a.har"), *urls)
    asked = len(site.requests)
    replayed = await read(ReplayTransport.from_har(tmp_path / "a.har"), *urls)
    assert [result.reason for result in live][2:] == ["cut_off", "connection"]
    assert [result.to_json() for result in replayed] == [result.to_json() for result in live]
    assert len(site.requests) == asked


async def test_a_recording_holds_no_secret(site, tmp_path):
    echo = "<p>Signed in with BEARERSECRET, cookie1secret and query1secret.</p>"
    site.add("/b", article(extra=echo))
    headers = {"Location": "/b?sig=hop1secret", "Set-Cookie": "id=cookie1secret; Path=/"}
    url = site.add("/a", "", 302, headers) + "?page=2&token=query1secret"
    transport = RecordTransport(tmp_path / "a.har")
    await read(transport, url, headers={"Authorization": "Bearer BEARERSECRET"})
    assert "secret" not in (tmp_path / "a.har").read_text().lower()
    [result] = await read(ReplayTransport.from_har(tmp_path / "a.har"), url)
    assert PARAGRAPHS[0] in result.content


async def test_a_developer_tools_har(tmp_path):
    text = article("Mühlen", '<meta charset="iso-8859-1">')
    response = {
        "status": 304,
        "headers": [
            {"name": ":status", "value": "304"},
            {"name": "content-encoding", "value": "br"},
            {"name": "content-type", "value": "text/html; charset=iso-8859-1"},
        ],
        "content": {"size": 1, "mimeType": "text/html", "text": text},
        "_error": None,
    }
    entries = [
        {
            "request": {"method": "GET", "url": "data:image/png;base64,AA"},
            "response": {"status": 200},
        },
        {"request": {"method": "POST", "url": "https://example.com/"}, "response": {"status": 500}},
        {"request": {"method": "GET", "url": "https://example.com/#top"}, "response": response},
    ]
    (tmp_path / "a.har").write_text(json.dumps({"log": {"entries": entries}}), "utf-8-sig")
    [result] = await read(ReplayTransport.from_har(tmp_path / "a.har"), "https://example.com")
    assert (result.verdict, result.title) == ("strong_ok", "Mühlen")


async def test_query_pairs_match_decoded_and_in_any_order():
    transport = replay({"https://example.com/?b=x+y&a=%2F": article()})
    found, lacking = await read(transport, "https://example.com/?a=/&b=x%20y", "example.com/?a=/")
    assert found.ok
    assert (lacking.verdict, lacking.reason) == ("error", "not_recorded")
    assert "https://example.com/?a=/" in lacking.attempts[0].reason


async def test_repeats_come_in_recorded_order():
    entries = [entry("https://example.com/", article(title)) for title in ("One", "Two")]
    results = await read(ReplayTransport({"log": {"entries": entries}}), *["example.com"] * 3)
    assert [result.title for result in results] == ["One", "Two", "Two"]


@pytest.mark.parametrize("text", ["<html>", "{}", '{"log": {"entries": [{}]}}'])
def test_another_file_is_named(tmp_path, text):
    (tmp_path / "a.har").write_text(text)
    with pytest.raises(ValueError, match=r"a\.har is not a HAR file"):
        ReplayTransport.from_har(tmp_path / "a.har")


def test_a_path_that_cannot_be_written_fails_before_any_fetch(tmp_path):
    with pytest.raises(ValueError, match="cannot record"):
        RecordTransport(tmp_path / "missing" / "a.har")


@pytest.mark.parametrize("cookie", ["next={origin}/story", "next=/story?s=", "s=cookie1secret"])
async def test_a_redirect_that_repeats_a_cookie_still_replays(site, cookie):
    value = cookie.format(origin=site.url)
    target = f"{site.add('/story', article())}?s={value[2:] if cookie[0] == 's' else 1}"
    url = site.add("/a", "", 302, {"Location": target, "Set-Cookie": value})
    recorder = RecordTransport()
    await read(recorder, url)
    assert "secret" not in json.dumps(recorder.to_har())
    assert (await read(ReplayTransport(recorder.to_har()), url))[0].ok


async def test_a_cached_page_that_was_saved_without_its_content():
    response = {"status": 304, "content": {"size": 900, "mimeType": "text/html"}}
    entries = [{"request": {"url": "https://example.com/"}, "response": response}]
    [result] = await read(ReplayTransport({"log": {"entries": entries}}), "example.com")
    assert result.reason == "not_recorded"


LONG = article().ljust(2**20)


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        ({"content": {"text": LONG, "size": 2**20}}, "ok"),
        ({"content": {"text": LONG, "size": 2**21}}, "cut_off"),
        ({"content": {"text": "", "size": 900}}, "not_recorded"),
        ({"content": {"size": -1, "_file": "a1.html"}}, "not_recorded"),
        ({"status": 301, "redirectURL": "https://example.com/b"}, "ok"),
    ],
    ids=["whole", "cut by Firefox", "emptied", "in another file", "redirect without its header"],
)
async def test_what_other_tools_leave_out(response, reason):
    first = {"request": {"url": "https://example.com/a"}, "response": {"status": 200} | response}
    har = {"log": {"entries": [first, entry("https://example.com/b", article())]}}
    [result] = await read(ReplayTransport(har), "https://example.com/a")
    assert result.reason == reason


def test_a_file_that_is_nested_without_end_is_no_har(tmp_path):
    (tmp_path / "a.har").write_text("[" * 200_000)
    with pytest.raises(ValueError, match="is not a HAR file"):
        ReplayTransport.from_har(tmp_path / "a.har")


async def recorded(site, paths):
    """A HAR of these paths, where /item is titled by its query's first value, spelt out."""
    site.add("/item", lambda request: Reply(article(" ".join(request.path.partition("=")[2]))))
    recorder = RecordTransport()
    await read(recorder, *(site.url + path for path in paths))
    return recorder.to_har()


async def test_urls_that_differ_only_in_a_secret_keep_their_own_pages(site):
    har = await recorded(site, ["/item?code=AX", "/item?code=BY"])
    assert "AX" not in json.dumps(har)
    urls = [f"{site.url}/item?code={code}" for code in ("BY", "AX", "CZ")]
    second, first, other = await read(ReplayTransport(har), *urls)
    assert (first.title, second.title, other.reason) == ("A X", "B Y", "not_recorded")
    assert "any of 2" in other.summary


async def test_redirects_to_such_urls_keep_their_own_targets(site):
    urls = [site.add(f"/{k}", "", 302, {"Location": f"/item?sig={k}#top"}) for k in ("AX", "BY")]
    har = await recorded(site, ["/AX", "/BY"])
    results = await read(ReplayTransport(har), *reversed(urls))
    assert [result.title for result in results] == ["B Y", "A X"]


async def test_a_fresh_token_finds_a_lone_url_and_its_repeats(site, caplog):
    har = await recorded(site, ["/item?token=AX"] * 2)
    assert har["log"]["entries"][0]["request"]["url"].endswith("token=[redacted-1]")
    har["log"]["entries"][1]["response"]["content"]["text"] = article("Later")
    results = await read(ReplayTransport(har), *[f"{site.url}/item?token=new"] * 2)
    assert [result.title for result in results] == ["A X", "Later"]
    assert "several pages" not in caplog.text


async def test_a_password_gets_no_digest_to_guess_at(site):
    har = await recorded(site, ["/item?password=AX", "/item?password=BY"])
    stored = [each["request"]["url"].partition("=")[2] for each in har["log"]["entries"]]
    assert stored == ["[redacted-1]", "[redacted-2]"]
    [result] = await read(ReplayTransport(har), f"{site.url}/item?password=BY")
    assert result.reason == "not_recorded"


@pytest.mark.parametrize(("second", "reason"), [("One", "ok"), ("Two", "not_recorded")])
async def test_a_fresh_token_does_not_choose_between_exact_urls(second, reason):
    url = "https://example.com/?key="
    [result] = await read(
        replay({url + "a": article("One"), url + "b": article(second)}), url + "c"
    )
    assert result.reason == reason


async def test_pages_saved_without_marks_come_in_order_and_with_a_warning(caplog):
    url = "https://example.com/?key="
    entries = [entry(url + "[redacted]", article(title)) for title in ("One", "Two")]
    results = await read(ReplayTransport({"log": {"entries": entries}}), url + "a", url + "b")
    assert [result.title for result in results] == ["One", "Two"]
    assert caplog.text.count("several pages") == 1
