"""A media page as yt-dlp describes it, with a transcript where there are captions."""

import re

from msgspec import Struct

from adaptive_fetch.endpoints.captions import FORMATS, clock_time, transcript
from adaptive_fetch.endpoints.document import Document, Heading, Items, Reference, counted
from adaptive_fetch.endpoints.endpoint import Link, Reading
from adaptive_fetch.endpoints.exchange import MOST_PLAYLIST_ENTRIES, Asking, Inspect, Request


class Track(Struct):
    ext: str = ""
    url: str = ""
    data: str = ""


class Chapter(Struct):
    title: str = ""
    start_time: float = 0


class Entry(Struct):
    url: str = ""
    title: str = ""


class Info(Struct):
    """Never `formats`, whose signed URLs hold the caller's address."""

    title: str
    description: str = ""
    uploader: str = ""
    channel: str = ""
    upload_date: str = ""
    duration: float = 0
    view_count: int | None = None
    tags: list[str] = []
    language: str = ""
    chapters: list[Chapter] = []
    entries: list[Entry | None] = []
    playlist_count: int = 0
    subtitles: dict[str, list[Track]] = {}
    automatic_captions: dict[str, list[Track]] = {}


def read(link: Link) -> Reading:
    # Of a query, only the part of a video (Bilibili's `p`) says what is meant.
    part = link.query.get("p", "")
    return described(f"https://{link.host}{link.path}" + f"?p={part}" * part.isdecimal())


def described(url: str) -> Asking[Document]:
    info = (yield Inspect(url)).json(Info)
    document = Document(
        title=info.title,
        body=[info.description],
        author=info.uploader or info.channel,
        published=re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", info.upload_date),
        notes=[
            clock_time(info.duration) if info.duration else "",
            counted(info.view_count, "view"),
        ],
        facts={"Tags": ", ".join(info.tags)},
        language=info.language,
    )
    if info.chapters:
        lines = [(None, f"{clock_time(each.start_time)} {each.title}") for each in info.chapters]
        document.body += [Heading("Chapters"), Items(lines)]
    if entries := [(Reference(each.url, each.title), "") for each in info.entries if each]:
        document.body.append(Items(entries))
        # yt-dlp has no count for a list that the site gives in pages.
        is_full = not info.playlist_count and len(info.entries) >= MOST_PLAYLIST_ENTRIES
        if is_full or info.playlist_count > len(info.entries):
            document.missing.append(f"Entries after the first {len(entries)} were left out.")
    if chosen := _captions(info):
        track, heading = chosen
        with document.follow_up("The captions"):
            text = track.data or (yield Request(track.url, signed=True)).text
            document.body += [Heading(heading), transcript(text, track.ext)]
    return document


def _captions(info: Info) -> tuple[Track, str] | None:
    """The spoken language before English before any other, and a person's before a machine's."""
    originals = [name for name in info.automatic_captions if name.endswith("-orig")]
    spoken = (info.language or next(iter(originals), "en")).partition("-")[0]
    offered = []
    for automatic, languages in enumerate([info.subtitles, info.automatic_captions]):
        for name, tracks in languages.items():
            base = name.partition("-")[0]
            rank = (base != spoken, base != "en", automatic, name not in originals)
            heading = f"Transcript ({name.removesuffix('-orig')}{', automatic' * automatic})"
            usable = (each for each in tracks if each.ext in FORMATS and (each.url or each.data))
            offered += [((*rank, FORMATS.index(each.ext)), each, heading) for each in usable]
    return min(offered, key=lambda each: each[0])[1:] if offered else None
