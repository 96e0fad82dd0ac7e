"""Reads every recorded API response, and shows that a thread renders in linear time.

    python -m tests.benchmarks.platforms recordings DATA [--out FOLDER] [--format text]
    python -m tests.benchmarks.platforms threads [--sizes 500 1000 2000 4000]

DATA is the folder that holds platforms/index.json. A recording was often made with other query
parameters than we send, or without the requests that go with it; `cases` makes up for that.
"""

import argparse
import json
import re
import sys
import time
from collections import defaultdict
from pathlib import Path

import anyio

from adaptive_fetch import Fetcher
from adaptive_fetch.endpoints import Endpoint, Request
from adaptive_fetch.endpoints.platforms import media
from adaptive_fetch.transport import FetchError, HttpResponse

NPM = "https://www.npmjs.com/package"


class Recordings:
    """A transport that answers with the first body whose pattern is found in the URL."""

    offline = True

    def __init__(self, answers):
        self.answers = answers
        self.used = set()

    async def send(self, request):
        for pattern, entry in self.answers:
            if re.search(pattern, request.url):
                self.used.add(entry.get("file"))
                headers = [("content-type", entry.get("content_type", "application/json"))]
                return HttpResponse(
                    status=entry.get("status") or 200, headers=headers, body=entry["body"]
                )
        raise FetchError("not_recorded")

    async def aclose(self):
        pass


def made(value):
    return {"body": (value if isinstance(value, str) else json.dumps(value)).encode()}


# How we ask for a recording, where that is not its own URL without the query.
ASKED_AS = {
    "reddit/thread.json": r"ba_dum_tsss\.json",
    "reddit/listing.json": r"hot\.json",
    "wikipedia/action-parse.json": r"api\.php",
    "x/oembed.json": "oembed",
    "x/oembed-plain.json": "oembed",
    "youtube/oembed.json": "oembed",
    "oembed/flickr-photo.json": "oembed",
    "oembed/vimeo-video.json": "oembed",
}


def cases(folder):
    """Each page's URL, with its answers and the options that it needs."""
    index = json.loads((folder / "index.json").read_text())
    files = {e["file"]: e | {"body": (folder / e["file"]).read_bytes()} for e in index}

    def data(name):
        return json.loads(files[name]["body"])

    pages = {
        "bluesky/not-found.json": "https://bsky.app/profile/did:plc:example0/post/2222222222222",
        "mastodon/not-found.json": "https://social.example.com/@someone/0",
        "v2ex/replies.json": files["v2ex/topic.json"]["page_url"],
        "arxiv/malformed-id.xml": "https://arxiv.org/abs/9999.99999",
        "wayback/cdx.json": "https://archive.org/",
        "wayback/available.json": "https://gleuch.com/",
    }
    answers, options = defaultdict(list), defaultdict(dict)
    for name, entry in files.items():
        page = pages.get(name) or entry["page_url"]
        path = re.sub(r"^\w+://[^/]+|\?.*", "", entry["request_url"] or "")
        pattern = ASKED_AS.get(name, rf"{re.escape(path)}(\?|$)")
        if name.startswith("feeds/"):
            page = entry["request_url"]
        elif name.startswith("oembed/"):  # Discovered from a page that has nothing else.
            link = (
                f'<link rel=alternate type=application/json+oembed href="{entry["request_url"]}">'
            )
            shell = made(f"<html><head>{link}</head><body></body></html>")
            answers[page].append((f"^{re.escape(page)}$", shell | {"content_type": "text/html"}))
        elif name.startswith("npm/"):  # The registry's answers hold what the CDN would serve.
            about = data(name)
            version = about.get("version") or about["dist-tags"]["latest"]
            page = f"{NPM}/{about['name']}/v/{version}"
            manifest = about["versions"][version] if "versions" in about else about
            entry, pattern = made(manifest) | {"file": name}, r"package\.json"
            answers[page] += [("README", made(about["readme"]))] if about.get("readme") else []
        elif name.startswith("yt-dlp/"):
            options[page] = {"endpoints": [as_if_from_ytdlp(page)]}
            pattern = "yt-dlp"
        elif name in ("wayback/cdx.json", "wayback/available.json"):
            options[page] = {"allow_archive": True}
            answers[page].append((f"^{re.escape(page)}$", made("Gone") | {"status": 404}))
            answers[page].append((r"id_/", files["wayback/snapshot-id.html"] | {"file": None}))
        answers[page].append((pattern, entry))

    # Follow-ups that were recorded without their post get another recording's.
    context = files["mastodon/context.json"]["page_url"]
    status = data("mastodon/status.json") | {"id": context.rpartition("/")[2]}
    answers[context].append((r"/statuses/\d+$", made(status)))
    answers[files["stackexchange/answers-has-more.json"]["page_url"]][:0] = [
        (r"/2\.3/questions/\d+\?", files["stackexchange/question.json"]),
        ("&page=2", made({"items": []})),
    ]
    return files, [(page, each, options[page]) for page, each in answers.items()]


def as_if_from_ytdlp(page):
    """The media endpoint, with yt-dlp's output asked of the transport."""

    def read(link):
        reading = media.described(page)
        next(reading)
        answer = yield Request("https://example.com/yt-dlp")
        try:
            reading.send(answer)
            reading.send(type(answer)(url=page, body=b""))  # No captions were recorded.
        except StopIteration as stop:
            return stop.value

    return Endpoint(name="yt-dlp", hosts=["www.youtube.com"], read=read)


async def recordings(args):
    files, pages = cases(args.data / "platforms")
    used, faults = set(), 0
    for page, answers, options in pages:
        transport = Recordings(answers)
        async with Fetcher(http=transport, browser="never", format=args.format, **options) as f:
            result = await f.fetch(page)
        used |= transport.used
        faults += any("internal_error" in attempt.reason for attempt in result.attempts)
        name = [entry["file"] for _, entry in answers if entry.get("file")][-1]
        print(f"{name:42} {result.verdict:10} {result.source:16} {len(result.content):8,}")
        for warning in result.warnings:
            print(f"    {warning[:150]}")
        if args.out:
            args.out.mkdir(parents=True, exist_ok=True)
            target = args.out / f"{name.replace('/', '-')}.md"
            target.write_text(result.content, encoding="utf-8")
    print(f"{len(used & files.keys())} of {len(files)} recordings read; {faults} internal errors")
    for name in sorted(files.keys() - used):
        print(f"    not asked for: {name}")
    return faults


def thread(size, *, nested):
    """Algolia's answer, written by hand because `json` cannot nest so deep."""
    text = "A comment of an <i>ordinary</i> length.<p>It has a second paragraph, too. " * 3
    comments = [f'{{"id":{n},"author":"u{n}","text":"{text}","children":[' for n in range(size)]
    tree = "".join(comments) + "]}" * size if nested else "]},".join(comments) + "]}"
    return f'{{"id":1,"title":"A long thread","text":"Discuss.","children":[{tree}]}}'


async def threads(args):
    for nested in (False, True):
        for size in args.sizes:
            transport, best = Recordings([("algolia", made(thread(size, nested=nested)))]), 1e9
            async with Fetcher(http=transport, browser="never", rate_per_host=None) as fetcher:
                for _ in range(args.repeats):
                    started = time.perf_counter()
                    result = await fetcher.fetch("https://news.ycombinator.com/item?id=1")
                    best = min(best, time.perf_counter() - started)
            assert result.content.count("\n### ") == size, result.summary
            shape = "one chain" if nested else "flat"
            print(
                f"{shape:10}{size:7,} comments {best * 1e3:8.1f} ms {best / size * 1e6:6.0f} µs "
                f"and {len(result.content) / size:.0f} characters a comment"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("recordings")
    command.add_argument("data", type=Path)
    command.add_argument("--out", type=Path, help="write each page's content here")
    command.add_argument("--format", default="markdown", choices=["markdown", "text"])
    command.set_defaults(run=recordings)
    command = commands.add_parser("threads")
    command.add_argument("--sizes", type=int, nargs="+", default=[500, 1000, 2000, 4000])
    command.add_argument("--repeats", type=int, default=5)
    command.set_defaults(run=threads)
    args = parser.parse_args()
    sys.exit(anyio.run(args.run, args))


if __name__ == "__main__":
    main()
