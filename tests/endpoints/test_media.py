"""yt-dlp, played by a script that records how it was started."""

import json
import os
import sys

import pytest

from adaptive_fetch import Fetcher
from adaptive_fetch.endpoints.captions import transcript
from endpoints.samples import SAMPLES
from support.pages import article
from support.replay import replay

pytestmark = [pytest.mark.anyio, pytest.mark.skipif(os.name == "nt", reason="needs a shebang")]

VIDEO = "https://www.youtube.com/watch?v=abcdefghijk"
CAPTIONS = "https://example.com/captions?ip=203.0.113.9&lang="
INFO = {
    "title": "Kilns",
    "description": "All about\nkilns.",
    "uploader": "Ann",
    "upload_date": "20240501",
    "duration": 3725,
    "chapters": None,
    "formats": [{"url": "https://example.com/video?ip=203.0.113.9"}],
    "subtitles": {"en": [{"ext": "vtt", "url": f"{CAPTIONS}en"}]},
    "automatic_captions": {"de-orig": [{"ext": "json3", "url": f"{CAPTIONS}de"}]},
}
GERMAN = {
    "events": [{"tStartMs": 0}, {"tStartMs": 61000, "segs": [{"utf8": "Sehr"}, {"utf8": " heiß"}]}]
}


@pytest.fixture
def ytdlp(tmp_path, monkeypatch):
    record = tmp_path / "record.json"

    def install(info=INFO, then=""):
        program = tmp_path / "yt-dlp"
        program.write_text(
            f"#!{sys.executable} -S\nimport json, os, sys, time\n"
            "seen = dict(arguments=sys.argv[1:], environment=dict(os.environ), pid=os.getpid())\n"
            f"open({str(record)!r}, 'w').write(json.dumps(seen))\n"
            f"{then}\nprint({json.dumps(info)!r})\n"
        )
        program.chmod(0o755)
        return lambda: json.loads(record.read_text()) if record.exists() else None

    monkeypatch.setenv("PATH", str(tmp_path))
    return install


async def fetch(url, answers, *, offline=False, **options):
    transport = replay(answers)
    transport.offline = offline
    async with Fetcher(http=transport, browser="never", **options) as fetcher:
        return await fetcher.fetch(url)


async def test_a_video_comes_with_a_transcript_in_its_spoken_language(ytdlp):
    started = ytdlp()
    result = await fetch(f"{VIDEO}&token=$(id)#__youtubedl_smuggle=x", {f"{CAPTIONS}de": GERMAN})
    assert result.verdict == "strong_ok"
    assert "Ann · 2024-05-01 · 1:02:05" in result.content
    assert result.content.endswith("## Transcript (de, automatic)\n\n(1:01) Sehr heiß")
    assert "203.0.113.9" not in result.to_json(trace=True)
    arguments = started()["arguments"]
    assert arguments[-2:] == ["--", VIDEO]
    assert {"-J", "--ignore-config", "--no-playlist", "default,-generic"} <= set(arguments)


async def test_the_description_stands_without_the_captions(ytdlp):
    ytdlp()
    result = await fetch(VIDEO, {})
    assert (result.verdict, result.title) == ("weak_ok", "Kilns")
    assert result.warnings[0].startswith("The captions could not be read")
    assert "203.0.113.9" not in result.to_json(trace=True)


@pytest.mark.parametrize(
    "url",
    [
        "https://vimeo.com/123",
        "https://www.dailymotion.com/video/x1",
        "https://soundcloud.com/ann/kilns",
        "https://www.twitch.tv/videos/123",
        "https://www.tiktok.com/@ann/video/123",
        "https://www.bilibili.com/video/BV1?p=2",
    ],
)
async def test_the_other_media_sites(ytdlp, url):
    captions = {"zh": [{"ext": "srt", "data": "1\n00:00:01,000 --> 00:00:02,000\n很热\n"}]}
    started = ytdlp({"title": "Kilns", "subtitles": captions})
    assert (await fetch(url, {})).content.endswith("(0:01) 很热")
    assert started()["arguments"][-1] == url


async def test_a_playlist_is_a_list(ytdlp):
    ytdlp({"title": "Pots", "playlist_count": 300, "entries": [{"url": VIDEO, "title": "Kilns"}]})
    result = await fetch("https://www.youtube.com/playlist?list=PL1", {})
    assert result.content.endswith(f"- [Kilns]({VIDEO})")
    assert result.warnings == ["Entries after the first 1 were left out."]


@pytest.mark.parametrize(
    ("url", "offline"),
    [
        (VIDEO, True),
        ("https://example.com/watch?v=abcdefghijk", False),
        ("https://vimeo.com.example.com/123", False),
        ("https://www.youtube.com/redirect?q=https://example.com/", False),
    ],
)
async def test_it_runs_neither_under_a_replay_nor_for_other_urls(ytdlp, url, offline):
    started = ytdlp()
    assert (await fetch(url, {url: article()}, offline=offline)).source == "fetch"
    assert started() is None


async def test_it_gets_the_callers_proxy_but_no_password_on_its_command_line(ytdlp, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "*")
    started = ytdlp()
    await fetch(VIDEO, {}, proxy="http://proxy.example.com:3128")
    assert started()["arguments"][-4:-2] == ["--proxy", "http://proxy.example.com:3128"]
    await fetch(VIDEO, {}, proxy="http://ann:p@ss@proxy.example.com")
    assert "ann:" not in str(started()["arguments"])
    assert started()["environment"]["https_proxy"] == "http://ann:p%40ss@proxy.example.com"
    assert "NO_PROXY" not in started()["environment"]


@pytest.mark.parametrize("then", ["sys.exit(1)", "print('null'); sys.exit()", "print('{')", None])
async def test_oembed_stands_in_when_it_fails_or_is_missing(ytdlp, then):
    if then:
        ytdlp(then=then)
    result = await fetch(VIDEO, SAMPLES["youtube"].answers)
    assert (result.verdict, result.title) == ("weak_ok", "Kilns")
    assert "oembed" in result.attempts[1].url


async def test_it_is_ended_at_the_time_limit(ytdlp):
    started = ytdlp(then="time.sleep(600)")
    result = await fetch(VIDEO, {VIDEO: article()}, timeout=1.5)
    assert result.source == "fetch"
    assert "did not finish" in result.attempts[0].reason
    with pytest.raises(ProcessLookupError):
        os.kill(started()["pid"], 0)


def test_rolling_captions_give_each_line_once_in_paragraphs():
    vtt = (
        "WEBVTT\nKind: captions\n\n00:01.000 --> 00:02.000 align:start\n \nPots<c> &amp;"
        "</c> kilns\n\n"
        "2\n00:02.000 --> 00:03.000\nPots &amp; kilns\nare hot.\n\nNOTE a remark\n\n"
        "01:00:00.000 --> 01:00:01.000\nThe end."
    )
    assert transcript(vtt, "vtt") == "(0:01) Pots & kilns are hot.\n\n(1:00:00) The end."


@pytest.mark.parametrize(("count", "reason"), [(200, "ok"), (201, "partial"), (None, "partial")])
async def test_a_playlist_at_its_bound(ytdlp, count, reason):
    entries = [{"url": VIDEO, "title": "Kilns"}] * 200
    ytdlp({"title": "Pots", "playlist_count": count, "entries": entries})
    assert (await fetch("https://www.youtube.com/playlist?list=PL1", {})).reason == reason
