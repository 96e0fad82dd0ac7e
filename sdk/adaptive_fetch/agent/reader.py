"""One tool call: from a model's arguments to the text that it reads."""

from collections.abc import Hashable
from functools import partial
from typing import Any

import anyio
from msgspec import Struct, structs

from adaptive_fetch.agent import wording
from adaptive_fetch.agent.cache import PageCache, page_key
from adaptive_fetch.agent.echoes import without_credentials
from adaptive_fetch.agent.ranking import best_passages
from adaptive_fetch.agent.sections import Layout, Span, outline, part_at
from adaptive_fetch.agent.wording import marked
from adaptive_fetch.contract.result import Result
from adaptive_fetch.fetcher import Fetcher
from adaptive_fetch.ladder.trace import shown
from adaptive_fetch.threads import in_thread

PART_CHARS = 16_000
# In seconds. Starting on a page again should show it as it is now, but going on with one must
# stay with the same download, or its parts would not join.
_MAX_AGE_TO_START, _MAX_AGE_TO_GO_ON = 300, 3600
# Beyond these sizes, cutting a text or ranking it would hold up the event loop.
_LONG_TO_CUT, _LONG_TO_RANK = 500_000, 50_000


class Answer(Struct, frozen=True):
    text: str
    ok: bool
    result: Result | None = None  # With its URLs redacted. None after a wrong argument.


class _Download(Struct):
    ended: anyio.Event
    result: Result | None = None


class PageReader:
    """Answers a model's calls. `options` go to every fetch.

    It caches what it reads, so use one reader only with Fetchers that have the same options.
    """

    def __init__(self, *, part_chars: int = PART_CHARS, **options: Any) -> None:
        if type(part_chars) is not int or part_chars < 100:
            raise ValueError(f"part_chars must be an integer of 100 or more, not {part_chars!r}")
        self._limit = part_chars
        self._options = options
        self._cache = PageCache()
        self._downloads: dict[Hashable, _Download] = {}

    async def read(
        self,
        fetcher: Fetcher,
        url: str,
        selector: str | None = None,
        query: str | None = None,
        part: int | None = None,
    ) -> Answer:
        # Models fill optional arguments with "", 0 and null.
        selector, query, part = (selector or "").strip(), (query or "").strip(), part or 1
        if part < 1:
            return Answer("Parts are numbered from 1. Call again with part=1.", ok=False)
        options = self._options
        if selector:
            options = options | {"selector": selector, "whole_page": False, "metadata_only": False}
            try:
                fetcher.options.updated(selector=selector, whole_page=False, metadata_only=False)
            except ValueError:
                return Answer("The selector is not valid CSS. Mend it, or leave it out.", ok=False)
        # `page_key` is blind to a password, also in a URL that another URL's query holds.
        key = url if "@" in url else page_key(url), selector
        result = self._cache.get(key, _MAX_AGE_TO_START if part == 1 else _MAX_AGE_TO_GO_ON)
        result = result or await self._download(fetcher, url, key, options)
        if not result.ok:
            return Answer(wording.failure(result), ok=False, result=result)
        answer = partial(_answer, result, query, part, self._limit)
        if len(result.content) > (_LONG_TO_RANK if query else _LONG_TO_CUT):
            return await in_thread(answer)
        return answer()

    def forget(self) -> None:
        """Empty the cache."""
        self._cache.clear()

    async def _download(
        self, fetcher: Fetcher, url: str, key: Hashable, options: dict[str, Any]
    ) -> Result:
        """Parallel calls for one page share a download. If its caller gives up, another starts."""
        while download := self._downloads.get((fetcher, key)):
            await download.ended.wait()
            if download.result is not None:
                return download.result
        download = self._downloads[fetcher, key] = _Download(anyio.Event())
        try:
            result = await fetcher.fetch(url, **options)
            asked, final = (shown(it, is_url=True) for it in (result.url, result.final_url))
            result = structs.replace(result, url=asked, final_url=final)
            result = without_credentials(result, options.get("headers", fetcher.options.headers))
            if result.ok:
                self._cache.put(key, result)
            download.result = result
            return result
        finally:
            del self._downloads[fetcher, key]
            download.ended.set()


def _answer(result: Result, query: str, part: int, limit: int) -> Answer:
    text = result.content
    layout = Layout(text if query or len(text) > limit else "")
    parts = layout.parts(limit) if len(text) > limit else [(0, len(text))]
    count = len(parts)
    if part > count:
        last = "only part 1" if count == 1 else f"parts 1 to {count}"
        return Answer(f"There is no part {part}: this page has {last}.", ok=False)

    about = _about(result)
    if count > 1 and part == 1 and layout.headings:
        about += f"\noutline:\n{outline(layout.headings, parts, max(limit // 4, 1000))}"
    matches = best_passages(layout, query, limit) if query and part == 1 else None
    if matches:
        what = "These sections match the query best, the best first."
        body = _matches(text, matches, parts)
        next_step = f"To read on, call again with no query and a part from 1 to {count}."
    elif matches is not None and count > 1:
        what, body = "No section matches the query.", []
        next_step = f"Try other words, or call again with no query and a part from 1 to {count}."
    else:
        what = "This is the whole page." if count == 1 else f"This is part {part} of {count}."
        if query:
            what += " No section matches the query." if part == 1 else " The query was not used."
        body = [marked("text", text[slice(*parts[part - 1])])]
        next_step = f"For more, call again with part={part + 1}, or with a query." * (part < count)
    lines = [f"{wording.success(result)} {what}", wording.UNTRUSTED, marked("about", about), *body]
    return Answer("\n".join([*lines, next_step]).rstrip(), ok=True, result=result)


def _about(result: Result) -> str:
    published = result.metadata.published if result.metadata else None
    fields = [("title", result.title), ("url", result.final_url), ("published", published)]
    fields += [("warning", warning) for warning in result.warnings[:3]]
    return "\n".join(f"{name}: {shown(value)[:500]}" for name, value in fields if value)


def _matches(text: str, matches: list[Span], parts: list[Span]) -> list[str]:
    return [
        f"From part {part_at(parts, start)}:\n{marked('text', text[start:end].strip())}"
        for start, end in matches
    ]
