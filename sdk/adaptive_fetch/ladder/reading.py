"""From a reply to a graded page. Pure, so that it can run in a thread or another process."""

import re

from msgspec import Struct, structs

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.extraction.documents import read_body
from adaptive_fetch.extraction.documents.sniffing import may_be_pdf, sniff, split_content_type
from adaptive_fetch.extraction.page import Page
from adaptive_fetch.judge import Judgement, judge
from adaptive_fetch.ladder.http.reply import Reply
from adaptive_fetch.transport import CUT_OFF

# Chrome has decoded the page, so neither its header nor a <meta charset> applies any more.
_RENDERED = "text/html; charset=utf-8"
CUT_BEFORE_ITS_TEXT = Judgement("bad_response", "its body was cut off")
# A replacement character of the page's own, or half of an emoji, which HTML reads as one.
_SPELLED_OUT = rb"(?i)\xef\xbf\xbd|fffd|&#65533|&#5[5-7]\d{3};|&#xd[89a-f][\da-f]{2};"
ABORTED = "The server failed while it wrote the page."
# PHP has sent its status by then. WordPress appends an error page of its own.
_FATAL = rb'(?s)<b>Fatal error</b>:.*on line <b>\d+</b><br />\s*\Z|class="wp-die-message"'
_LAST_WORDS = 4000  # Bytes.
_LEAST_GARBLED = 5
_DAMAGED, _UNREADABLE = 0.005, 0.3  # Shares of the content.


class Wanted(Struct, frozen=True):
    """The options that say what to take from a page."""

    format: Format
    whole_page: bool
    selector: str | None


def read_reply(reply: Reply, url: str, requested: str, wanted: Wanted) -> tuple[Page, Judgement]:
    try:
        page = read_body(
            reply.body,
            url=url,
            content_type=_RENDERED if reply.rendered else reply.headers.get("content-type"),
            format=wanted.format,
            whole_page=wanted.whole_page,
            selector=wanted.selector,
        )
    except FetchError as error:
        if reply.status < 300 and (reply.complete or error.reason == "unsupported_type"):
            return Page(), Judgement(error.reason, error.detail)
        page = Page()  # The status, or the cut, says more than the type of the body does.
    judgement = judge(
        page,
        url=url,
        requested_url=requested,
        status=reply.status,
        headers=reply.headers,
        rendered=reply.rendered,
    )
    if judgement.ok and page.kind != "pdf" and "\ufffd" in page.content:
        page, judgement = _garbled(page, judgement, reply.body)
    if judgement.ok and page.facts and page.facts.next_url:
        warning = f"This is one of several pages. The next is {page.facts.next_url}"
        page = page.warned(warning)
    if judgement.ok and page.kind == "html" and _was_aborted(reply.body):
        page = page.warned(ABORTED, partial=True)
        score, evidence = judgement.score / 2, judgement.evidence
        judgement = Judgement("partial", score=score, evidence=evidence, complete=True)
    return (page, judgement) if reply.complete else _cut_off(page, judgement)


def is_unreadable(content_type: str | None, start: bytes) -> bool:
    """Whether the start of a body shows that the rest is not worth its download."""
    if start.startswith(b"<") or may_be_pdf(start):
        return False
    try:
        sniff(start, *split_content_type(content_type))
    except FetchError as error:
        return error.reason == "unsupported_type"
    return False


def _garbled(page: Page, judgement: Judgement, body: bytes) -> tuple[Page, Judgement]:
    """Each byte that could not be decoded is a replacement character. A few are no great loss."""
    lost = page.content.count("\ufffd")
    if lost <= _UNREADABLE * len(page.content):  # In what Chrome has decoded, all look its own.
        lost -= len(re.findall(_SPELLED_OUT, body))
    if lost < _LEAST_GARBLED:
        return page, judgement
    warning = f"{lost:,} characters are unreadable: the page is not in the encoding that it names."
    page = page.warned(warning)
    share = lost / len(page.content)
    if share > _UNREADABLE:
        return page, Judgement("bad_response", "its text is not in the encoding that it names")
    if share > _DAMAGED and judgement.reason == "ok":
        score = judgement.score / 2
        return page, structs.replace(judgement, reason="partial", score=score, complete=True)
    return page, judgement


def _was_aborted(body: bytes) -> bool:
    """Whether a page ends in its server's fatal error, before its content had been closed."""
    ending = body[-_LAST_WORDS:]
    if b"wp-die-message" not in ending and b"Fatal error" not in ending:
        return False
    return bool(re.search(_FATAL, ending)) and not re.search(rb"</(?:main|article)>", body)


def _cut_off(page: Page, judgement: Judgement) -> tuple[Page, Judgement]:
    page = page.warned(CUT_OFF, partial=True)
    if judgement.ok:
        return page, Judgement("cut_off", score=judgement.score / 2, evidence=judgement.evidence)
    if judgement.reason in ("empty", "script_shell", "selector_no_match"):
        return page, CUT_BEFORE_ITS_TEXT
    return page, judgement
