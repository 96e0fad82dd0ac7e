"""Stack Exchange: a question, its answers by votes, and their comments. Posts keep credit."""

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
_MOST_IDS = 100  # In one request.


class Owner(Struct, frozen=True):
    display_name: str = ""


class Item(Struct):
    """A question, an answer or a comment."""

    body: str = ""
    title: str = ""
    question_id: int | None = None
    answer_id: int | None = None
    post_id: int | None = None  # What a comment is under.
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
    )
    if question.answer_count != 0:
        yield from _add_answers(document, question_id, site, linked)
        document.expect_replies(question.answer_count or 0)
    with document.follow_up("The comments", extra=True):
        if document.missing:  # They would make this look fuller than a page with all the answers.
            raise Unavailable("answers are missing")
        yield from _add_comments(document, question.question_id, site, linked)
    return document


def _add_answers(
    document: Document, question_id: str, site: str, linked: str | None
) -> Asking[None]:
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


def _add_comments(
    document: Document, question_id: int | None, site: str, linked: str | None
) -> Asking[None]:
    """One request, as the day's quota is small. A correction is among the best voted."""
    answers = sorted(document.replies, key=lambda each: str(each.id) != linked)
    ids = [each for each in (question_id, *(answer.id for answer in answers)) if each]
    if not ids:
        raise Unavailable("the posts have no ids")
    url = f"{ORIGIN}/posts/{';'.join(map(str, ids[:_MOST_IDS]))}/comments?site={site}"
    found = yield from get_json(f"{url}&filter=withbody&sort=votes&pagesize=100", Wrapper, API)
    if not all(each.body and each.post_id in ids for each in found.items):
        raise Unavailable("they have no text, or no post")
    under: dict[object, list[Post]] = {}
    for each in sorted(found.items, key=lambda each: each.creation_date):
        under.setdefault(each.post_id, []).append(_comment(each, question_id))
    if under:
        document.replies_heading = "Answers and comments" if answers else "Comments"
    replies = under.pop(question_id, [])
    for answer in document.replies:
        replies += [answer, *under.pop(answer.id, [])]
    document.replies = replies
    if found.has_more:
        document.warnings.append(f"Only the {len(found.items)} best-voted comments are given.")
    if len(ids) > _MOST_IDS:
        document.warnings.append(f"Only the comments of {_MOST_IDS - 1} answers were asked for.")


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
        id=answer.answer_id,
        author=unescape(answer.owner.display_name),
        published=answer.creation_date,
        notes=[
            counted(answer.score, "vote"),
            "accepted" * answer.is_accepted,
            "the linked answer" * (str(answer.answer_id) == linked),
        ],
        body=[_html(answer.body)],
    )


def _comment(comment: Item, question_id: int | None) -> Post:
    return Post(
        parent=comment.post_id,
        author=unescape(comment.owner.display_name),
        published=comment.creation_date,
        notes=[
            counted(comment.score or None, "vote"),
            "comment on the question" if comment.post_id == question_id else "comment",
        ],
        body=[_html(comment.body)],
    )
