"""Stack Exchange: a question with its answers, the best first. Posts keep their credit."""

import re

import msgspec
from msgspec import Struct

from adaptive_fetch.contract.text import unescape
from adaptive_fetch.endpoints.document import Document, Html, Post, counted
from adaptive_fetch.endpoints.endpoint import Link, Reading
from adaptive_fetch.endpoints.exchange import (
    MOST_PAGES,
    Answer,
    Api,
    Asking,
    Limit,
    Unavailable,
    get_json,
)

ORIGIN = "https://api.stackexchange.com/2.3"


class Owner(Struct, frozen=True):
    display_name: str = ""


class Item(Struct):
    """A question or an answer."""

    body: str = ""
    title: str = ""
    question_id: int | None = None
    answer_id: int | None = None
    owner: Owner = Owner()
    creation_date: int = 0
    score: int | None = None
    is_accepted: bool = False
    answer_count: int | None = None
    tags: list[str] = []
    link: str = ""
    content_license: str = ""


class Wrapper(Struct):
    items: list[Item]
    has_more: bool = False


class Quota(Struct):
    quota_remaining: int | None = None
    backoff: float | None = None
    error_name: str = ""
    error_message: str = ""


def _pause(answer: Answer) -> float | None:
    try:
        quota = msgspec.json.decode(answer.body, type=Quota)
    except (ValueError, RecursionError):
        return None
    if quota.error_name == "throttle_violation" or quota.quota_remaining == 0:
        stated = re.search(r"available in (\d{1,6}) seconds", quota.error_message)
        return float(stated[1]) if stated else 86_400.0
    return quota.backoff


API = Api(limits=[Limit(30, 1), Limit(300, 86_400)], pause=_pause)


def read(link: Link) -> Reading:
    found = link.match(r"/(questions|q|a)/(\d+)(?:/[^/]*(?:/(\d+))?)?")
    site = re.sub(r"^www\.|(?<!^meta)\.stackexchange\.com$|\.com$", "", link.host)
    if not found or site.partition(".")[0] in ("api", "area51", "chat", "data"):
        return None
    question_id, linked = found[2], found[3]
    if found[1] == "a":
        linked = found[2]
        answer = yield from _one(f"answers/{linked}?site={site}")
        if answer.question_id is None:
            raise Unavailable("the answer names no question")
        question_id = str(answer.question_id)
    question = yield from _one(f"questions/{question_id}?site={site}&filter=withbody")
    if not (question.title and question.body):
        raise Unavailable("the question has no text")
    document = Document(
        title=unescape(question.title),
        body=[_html(question.body)],
        author=unescape(question.owner.display_name),
        published=question.creation_date,
        notes=[counted(question.score, "vote")],
        facts={
            "Tags": ", ".join(question.tags),
            "Source": question.link or f"{link.origin}/q/{question_id}",
            "License": question.content_license or "CC BY-SA",
        },
        replies_heading="Answers",
        site_name=link.host,
        warnings=["Any comments under the question and its answers are left out."],
    )
    if question.answer_count == 0:
        return document
    url = f"{ORIGIN}/questions/{question_id}/answers?site={site}&filter=withbody&sort=votes"
    with document.follow_up("The answers"):
        for page in range(1, MOST_PAGES + 1):
            paging = "&pagesize=100" + (f"&page={page}" if page > 1 else "")
            answers = yield from get_json(url + paging, Wrapper, API)
            if not all(each.body for each in answers.items):
                raise Unavailable("they have no text")
            document.replies += [_post(each, linked) for each in answers.items]
            if not answers.has_more:
                break
        else:
            document.stop_paging()
    document.expect_replies(question.answer_count or 0)
    return document


def _one(path: str) -> Asking[Item]:
    items = (yield from get_json(f"{ORIGIN}/{path}", Wrapper, API)).items
    if not items:
        raise Unavailable("the API has nothing")
    return items[0]


def _html(body: str) -> Html:
    """Under its usual class, a formula's TeX is kept as it is and not escaped as text."""
    return Html(body.replace('<span class="math-container"', '<span class="math"'))


def _post(answer: Item, linked: str | None) -> Post:
    return Post(
        author=unescape(answer.owner.display_name),
        published=answer.creation_date,
        notes=[
            counted(answer.score, "vote"),
            "accepted" * answer.is_accepted,
            "the linked answer" * (str(answer.answer_id) == linked),
        ],
        body=[_html(answer.body)],
    )
