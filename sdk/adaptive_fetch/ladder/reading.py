"""From a reply to a graded page. Pure, so that it can run in a thread or another process."""

from msgspec import Struct, structs

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.extraction.documents import read_body
from adaptive_fetch.extraction.page import Page
from adaptive_fetch.judge import Judgement, judge
from adaptive_fetch.ladder.reply import Reply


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
            content_type=reply.headers.get("content-type"),
            format=wanted.format,
            whole_page=wanted.whole_page,
            selector=wanted.selector,
        )
    except FetchError as error:
        if reply.status < 300 and reply.complete:
            return Page(), Judgement(error.reason, error.detail)
        page = Page()  # The status, or the cut, says more than the type of the body does.
    judgement = judge(
        page, url=url, requested_url=requested, status=reply.status, headers=reply.headers
    )
    return (page, judgement) if reply.complete else _cut_off(page, judgement)


def _cut_off(page: Page, judgement: Judgement) -> tuple[Page, Judgement]:
    page = structs.replace(
        page, partial=True, warnings=(*page.warnings, "The response ended before its body did.")
    )
    if judgement.ok:
        return page, Judgement("cut_off", score=judgement.score / 2, evidence=judgement.evidence)
    if judgement.reason in ("empty", "script_shell", "selector_no_match"):
        return page, Judgement("bad_response", "its body was cut off")
    return page, judgement
