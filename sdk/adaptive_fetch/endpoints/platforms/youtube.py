"""YouTube: a video or a playlist through yt-dlp, or else its title and channel from oEmbed."""

import re
from urllib.parse import urlencode

from msgspec import Struct

from adaptive_fetch.endpoints.document import Document, Reference
from adaptive_fetch.endpoints.endpoint import Link, Reading
from adaptive_fetch.endpoints.exchange import Unavailable, get_json
from adaptive_fetch.endpoints.platforms import media

ORIGIN = "https://www.youtube.com"


class Embed(Struct):
    title: str
    author_name: str = ""
    author_url: str = ""
    thumbnail_url: str = ""


def read(link: Link) -> Reading:
    if not (url := _canonical(link)):
        return None
    try:
        return (yield from media.described(url))
    except Unavailable:
        query = urlencode({"format": "json", "url": url})
        embed = yield from get_json(f"{ORIGIN}/oembed?{query}", Embed)
    return Document(
        title=embed.title,
        body=[Reference(embed.thumbnail_url, "Thumbnail", image=True)],
        author=embed.author_name,
        facts={"Channel": embed.author_url},
        site_name="YouTube",
        partial=True,
        warnings=["This is only the title; a description and a transcript need yt-dlp."],
    )


def _canonical(link: Link) -> str | None:
    if link.match("/playlist"):
        playlist = link.query.get("list", "")
        return f"{ORIGIN}/playlist?list={playlist}" if _is_id(playlist) else None
    found = link.match(
        r"/([\w-]+)" if link.host == "youtu.be" else r"/(?:shorts|live|embed|v)/([\w-]+)"
    )
    video = found[1] if found else link.query.get("v", "") if link.match("/watch") else ""
    return f"{ORIGIN}/watch?v={video}" if _is_id(video) else None


def _is_id(text: str) -> bool:
    return re.fullmatch(r"[\w-]{1,100}", text, re.ASCII) is not None
