"""The table of public endpoints: the only place where the product branches on a host name.

Each row names a module in `platforms/`, which is imported when a URL first needs it.
"""

import importlib
from collections.abc import Iterable
from functools import lru_cache, partial

from adaptive_fetch.endpoints.endpoint import Endpoint, Link, Reading
from adaptive_fetch.safety.urls import Url


def _read(module: str, link: Link) -> Reading:
    platform = importlib.import_module(f"adaptive_fetch.endpoints.platforms.{module}")
    reading: Reading = platform.read(link)
    return reading


def _row(module: str, hosts: str = "", path: str = "/") -> Endpoint:
    return Endpoint(name=module, read=partial(_read, module), hosts=hosts.split(), path=path)


TABLE = (
    _row("arxiv", "arxiv.org www.arxiv.org export.arxiv.org"),
    _row("bluesky", "bsky.app"),
    _row("devto", "dev.to"),
    _row("doi", "doi.org dx.doi.org www.doi.org"),
    _row("github", "github.com www.github.com gist.github.com"),
    _row("hackernews", "news.ycombinator.com"),
    _row("lobsters", "lobste.rs"),
    _row("npm", "npmjs.com www.npmjs.com"),
    _row("openlibrary", "openlibrary.org www.openlibrary.org"),
    _row("reddit", "reddit.com *.reddit.com redd.it"),
    _row(
        "stackexchange",
        "stackoverflow.com *.stackoverflow.com *.stackexchange.com serverfault.com "
        "*.serverfault.com superuser.com *.superuser.com askubuntu.com *.askubuntu.com "
        "mathoverflow.net *.mathoverflow.net stackapps.com",
    ),
    _row("v2ex", "v2ex.com *.v2ex.com"),
    _row("wayback", "web.archive.org"),
    _row("wikipedia", "*.wikipedia.org"),
    _row("x", "x.com www.x.com mobile.x.com twitter.com www.twitter.com mobile.twitter.com"),
    # The media sites, for which alone yt-dlp may run. Each path is that of one recording.
    _row("youtube", "youtube.com *.youtube.com youtu.be www.youtube-nocookie.com"),
    _row("media", "vimeo.com www.vimeo.com player.vimeo.com", r"/(video/|channels/[^/]+/)?\d+"),
    _row("media", "dailymotion.com www.dailymotion.com", r"/video/\w"),
    _row("media", "dai.ly", r"/\w+$"),
    _row("media", "soundcloud.com www.soundcloud.com m.soundcloud.com", r"/[\w-]+/[\w-]+"),
    _row("media", "twitch.tv www.twitch.tv m.twitch.tv", r"/videos/\d|/\w+/clip/"),
    _row("media", "clips.twitch.tv", r"/[\w-]+$"),
    _row("media", "tiktok.com www.tiktok.com", r"/@[\w.-]*/video/\d"),
    _row("media", "bilibili.com www.bilibili.com m.bilibili.com", r"/video/\w"),
    # Software that any host can run.
    _row("discourse", path=r"(/[\w-]+)?/t/([^/]+/)?\d"),
    _row("mastodon", path=r"/@|/users/[^/]+/statuses/"),
    _row("pypi", path="/project/"),
)


def endpoints_for(url: Url, own: Iterable[Endpoint]) -> list[Endpoint]:
    """The endpoints that take a URL, the caller's own first."""
    return [each for each in (*own, *_rows_for(url.host)) if each.takes(url)]


@lru_cache(maxsize=1024)
def _rows_for(host: str) -> list[Endpoint]:
    """A listed host runs none of the software that any host can run."""
    names = {host, *(f"*{host[at:]}" for at, letter in enumerate(host[:255]) if letter == ".")}
    listed = [row for row in TABLE if not names.isdisjoint(row.hosts)]
    return listed or [row for row in TABLE if not row.hosts]
