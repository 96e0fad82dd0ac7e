"""An issue or a pull request, and the paged lists of comments that GitHub has."""

import re
from typing import Any, TypeVar

from adaptive_fetch.endpoints.document import (
    Code,
    Document,
    Heading,
    Items,
    Markdown,
    Post,
    depth_first,
)
from adaptive_fetch.endpoints.endpoint import Reading
from adaptive_fetch.endpoints.exchange import (
    MOST_PAGES,
    Api,
    Asking,
    Limit,
    Request,
    Unavailable,
    typed,
)
from adaptive_fetch.endpoints.platforms.github.replies import (
    ChangedFile,
    Comment,
    Issue,
)

ORIGIN = "https://api.github.com"
API = Api(limits=[Limit(60, 3600)])
_LINES_OF_DIFF = 6  # A line comment is about the last line of its hunk.
_Item = TypeVar("_Item")


def read_issue(repo: str, number: str, *, is_pull: bool) -> Reading:
    base = f"{ORIGIN}/repos/{repo}"
    answer = yield Request(f"{base}/{'pulls' if is_pull else 'issues'}/{number}", API)
    issue = answer.json(Issue)
    is_pull = is_pull or issue.pull_request is not None
    state = "merged" if issue.merged_at else issue.state
    document = Document(
        title=issue.title,
        body=[Markdown(issue.body, breaks=True)],
        author=issue.user.login,
        published=issue.created_at,
        notes=[f"{'pull request' if is_pull else 'issue'} {repo}#{number}", state],
        facts={
            "Labels": ", ".join(label.name for label in issue.labels),
            "Branches": issue.head.label and f"{issue.head.label} into {issue.base.label}",
        },
        replies_heading="Comments",
        site_name="GitHub",
        partial=b'"body"' not in answer.body,  # It may be null, but is never absent.
    )
    comments: list[Comment] = []
    if issue.comments != 0:
        url = f"{base}/issues/{number}/comments"
        comments += yield from listed(document, "The comments", url, Comment)
    if is_pull and issue.review_comments != 0:
        url = f"{base}/pulls/{number}/comments"
        comments += yield from listed(document, "The review comments", url, Comment)
    document.replies = conversation(comments)
    document.expect_replies((issue.comments or 0) + (issue.review_comments or 0))
    if is_pull:
        yield from _reviews_and_files(document, issue, comments, f"{base}/pulls/{number}")
    return document


def _reviews_and_files(
    document: Document, pull: Issue, comments: list[Comment], url: str
) -> Asking[None]:
    """These add to a pull request, but its conversation is whole without them."""
    extras = Document()
    reviews = yield from listed(extras, "The reviews", f"{url}/reviews", Comment)
    said = [each for each in reviews if each.body or each.state not in ("", "COMMENTED")]
    document.replies = conversation([*comments, *said])
    if pull.changed_files != 0:
        files = yield from listed(extras, "The changed files", f"{url}/files", ChangedFile)
        lines = [(None, f"{f.filename} (+{f.additions}, -{f.deletions})") for f in files]
        document.body += [Heading("Changed files"), Items(lines)] if lines else []
    document.warnings += extras.missing


def conversation(comments: list[Comment]) -> list[Post]:
    """In order of time, with the answers to a line comment right after it."""
    comments = sorted(comments, key=lambda each: each.created_at or each.submitted_at)
    starts = {each.id for each in comments if each.path and not each.in_reply_to_id}
    answers: dict[int | None, list[Comment]] = {}
    for each in comments:
        is_answer = each.in_reply_to_id and each.in_reply_to_id in starts
        answers.setdefault(each.in_reply_to_id if is_answer else None, []).append(each)
    tree = depth_first(answers.pop(None, []), lambda c: answers.pop(c.id, []) if c.path else [])
    return [_post(comment, parent) for comment, parent in tree]


def _post(comment: Comment, parent: Comment | None) -> Post:
    hunk = "" if parent else "\n".join(comment.diff_hunk.splitlines()[-_LINES_OF_DIFF:])
    return Post(
        id=comment.id if comment.path else None,
        parent=parent.id if parent else None,
        author=comment.user.login,
        published=comment.created_at or comment.submitted_at,
        notes=[comment.path and f"on {comment.path}", comment.state.lower().replace("_", " ")],
        body=[Code(hunk, "diff"), Markdown(comment.body, breaks=True)],
    )


def listed(document: Document, what: str, url: str, shape: type[_Item]) -> Asking[list[_Item]]:
    """As much of a paged list as can be had."""
    items: list[_Item] = []
    url += "?per_page=100"
    with document.follow_up(what):
        for _ in range(MOST_PAGES):
            answer = yield Request(url, API)
            items += [typed(each, shape) for each in answer.json(list[Any])]
            following = re.search(r'<([^<>]+)>;\s*rel="next"', answer.headers.get("link", ""))
            if not following:
                return items
            if not (url := following[1]).startswith(f"{ORIGIN}/"):
                raise Unavailable("the next page is on another host")
        document.missing.append(f"{what} after the first {len(items):,} were left out.")
    return items
