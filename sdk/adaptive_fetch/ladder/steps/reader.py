"""Opt-in: Jina Reader, a third party that loads the page itself and answers with Markdown."""

import re
from collections.abc import AsyncIterator
from functools import partial

from msgspec import structs

from adaptive_fetch.contract.text import one_line, printable
from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.extraction.documents.markdown import read_markdown
from adaptive_fetch.extraction.documents.text import decode_text, load_json
from adaptive_fetch.extraction.page import Page
from adaptive_fetch.judge import Judgement, judge
from adaptive_fetch.judge.reading import Reading
from adaptive_fetch.ladder.apis.third_party import Service, ask, may_disclose, second_hand
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.climb import LONG_TEXT_BYTES, Climb
from adaptive_fetch.ladder.copies import page_key
from adaptive_fetch.ladder.http.reply import Reply

_READER = Service("r.jina.ai", per_minute=20, flag="third_party_reader")
_FIELDS = {"Title": "title", "URL Source": "url", "Published Time": "publishedTime"}
_TARGET_STATUS = re.compile(r"Target URL returned error (\d{3})")


async def run(climb: Climb) -> AsyncIterator[Candidate]:
    if not await may_disclose(climb, "reader"):
        return
    reply = await ask(climb, _READER, f"https://r.jina.ai/{climb.url.address}")
    work = partial(_read, reply, climb.url.address, climb.options.format)
    page, judgement = await climb.shared.compute(work, long=len(reply.body) > LONG_TEXT_BYTES)
    candidate = Candidate(
        source="reader",
        url=reply.asked.href,
        page=page,
        judgement=judgement,
        status=reply.status,
        content_type="text/markdown",
        bytes=len(reply.body),
    )
    yield second_hand(candidate, climb)


def _read(reply: Reply, requested: str, format: Format) -> tuple[Page, Judgement]:
    if reply.status != 200:
        refusal = judge(
            Page(), url=requested, requested_url=requested, status=reply.status, headers={}
        )
        reason = refusal.reason if reply.status >= 400 else "bad_response"
        return Page(), Judgement(reason, "this is the reader's answer, not the page's")
    fields = _fields(decode_text(reply.body, "utf-8"))
    if "content" not in fields:
        return Page(), Judgement("bad_response", "the reader's answer holds no page")
    url, warning = fields.get("url", "").strip(), fields.get("warning", "")
    url = url if page_key(url) else requested
    page = read_markdown(fields["content"].strip("\n"), format)
    unfinished = not reply.complete or "not yet fully loaded" in warning
    page = structs.replace(
        page,
        title=one_line(fields.get("title", "")) or page.title,
        metadata=structs.replace(
            page.metadata,
            description=one_line(fields.get("description", "")),
            published=one_line(fields.get("publishedTime", "")) or None,
        ),
        partial=unfinished,
        warnings=("The reader may have got only part of the page.",) if unfinished else (),
    )
    # The reader answers 200 whatever the page did, and tells of that in a warning.
    if "CAPTCHA" in warning:
        return page, Judgement("challenge", "the reader met it too")
    status = int(found[1]) if (found := _TARGET_STATUS.search(warning)) else 200
    judgement = judge(page, url=url, requested_url=requested, status=status, headers={})
    # Markdown has no scripts by which the judge could tell a shell.
    if judgement.reason == "thin" and Reading(page, url).has_placeholder:
        return page, Judgement("script_shell", "the reader saw only a placeholder")
    return page, judgement


def _fields(text: str) -> dict[str, str]:
    """Either form of the answer, under the JSON form's names."""
    if isinstance(answer := load_json(text), dict):
        data = answer.get("data")
        items = data.items() if isinstance(data, dict) else ()
        fields = {name: printable(value) for name, value in items if isinstance(value, str)}
        if isinstance(data, dict):  # A list, in some versions.
            fields["warning"] = str(data.get("warning", ""))
        return fields
    head, marker, content = f"\n{text}".partition("\nMarkdown Content:")
    lines = [line.partition(": ") for line in head.split("\n")]
    fields = {_FIELDS[name]: value for name, _, value in lines if name in _FIELDS}
    fields["warning"] = " ".join(value for name, _, value in lines if name == "Warning")
    return fields | {"content": content.lstrip(" ")} if marker else {}
