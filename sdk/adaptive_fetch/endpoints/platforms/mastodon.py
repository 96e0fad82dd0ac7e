"""Mastodon, on any host: a post with what it answers and its replies, or a profile."""

from urllib.parse import quote

from msgspec import Struct

from adaptive_fetch.endpoints.document import (
    Document,
    Html,
    Items,
    Part,
    Post,
    Quote,
    Reference,
    counted,
)
from adaptive_fetch.endpoints.endpoint import Link, Reading
from adaptive_fetch.endpoints.exchange import Api, Limit, Unavailable, get_json

API = Api(limits=[Limit(300, 300)])
# What an anonymous caller gets of a thread.
_MOST_ANCESTORS, _MOST_DESCENDANTS, _MOST_LEVELS = 40, 60, 20


class Account(Struct):
    acct: str
    display_name: str = ""
    note: str = ""
    followers_count: int | None = None
    statuses_count: int | None = None


class Attachment(Struct):
    type: str = "image"
    url: str = ""
    description: str = ""


class Option(Struct):
    title: str
    votes_count: int | None = None


class Poll(Struct):
    options: list[Option] = []


class Card(Struct):
    url: str = ""
    title: str = ""


class Quoted(Struct):
    quoted_status: "Status | None" = None


class Status(Struct):
    id: str
    content: str
    account: Account
    created_at: str = ""
    in_reply_to_id: str | None = None
    spoiler_text: str = ""
    language: str = ""
    media_attachments: list[Attachment] = []
    poll: Poll | None = None
    card: Card | None = None
    quote: Quoted | None = None
    reblog: "Status | None" = None
    favourites_count: int | None = None
    replies_count: int = 0


class Context(Struct):
    ancestors: list[Status]
    descendants: list[Status]


def read(link: Link) -> Reading:
    api = f"{link.origin}/api/v1"
    if found := link.match(r"/@(\w[\w.-]*(?:@[\w.-]+)?)"):
        return (yield from _profile(api, found[1]))
    if not (found := link.match(r"/(?:@[\w.@-]+|users/[\w.-]+/statuses)/(\d+)")):
        return None
    status = yield from get_json(f"{api}/statuses/{found[1]}", Status, API)
    if status.id != found[1]:
        raise Unavailable("the answer is another post")
    booster, status = status.reblog and _name(status.account), status.reblog or status
    post = _post(status)
    document = Document(
        body=list(post.body),
        author=post.author,
        published=post.published,
        notes=[*post.notes, f"boosted by {booster}" if booster else ""],
        language=status.language,
        site_name=link.host,
    )
    with document.follow_up("The rest of the thread"):
        context = yield from get_json(
            f"{api}/statuses/{quote(status.id, errors='replace')}/context", Context, API
        )
        document.earlier = [_post(each) for each in context.ancestors]
        document.replies = [_post(each) for each in context.descendants]  # Sent depth first.
        if len(context.ancestors) >= _MOST_ANCESTORS:
            document.warnings.append("Earlier posts may have been left out by the server.")
        if len(context.descendants) == _MOST_DESCENDANTS:
            document.stop_paging()
        elif _goes_deeper(context.descendants):
            document.missing.append(f"Replies more than {_MOST_LEVELS} levels deep were left out.")
        document.expect_replies(sum(s.replies_count for s in (status, *context.descendants)))
    return document


def _goes_deeper(replies: list[Status]) -> bool:
    levels: dict[str | None, int] = {}
    for each in replies:
        levels[each.id] = levels.get(each.in_reply_to_id, 0) + 1
    answered = {each.in_reply_to_id for each in replies}
    return any(
        levels[each.id] >= _MOST_LEVELS and each.replies_count and each.id not in answered
        for each in replies
    )


def _profile(api: str, name: str) -> Reading:
    account = yield from get_json(f"{api}/accounts/lookup?acct={name}", Account, API)
    if account.acct.partition("@")[0].lower() != name.partition("@")[0].lower():
        raise Unavailable("the answer is another account")
    return Document(
        title=_name(account),
        body=[Html(account.note)],
        notes=[
            counted(account.followers_count, "follower"),
            counted(account.statuses_count, "post"),
        ],
        partial=True,
        warnings=["This is the profile without its posts."],
    )


def _name(account: Account) -> str:
    return (
        f"{account.display_name} (@{account.acct})" if account.display_name else f"@{account.acct}"
    )


def _post(status: Status) -> Post:
    # The site hides both ends of a long address, for its looks only.
    content = status.content.replace('class="invisible"', "")
    body: list[Part] = [status.spoiler_text and f"Content warning: {status.spoiler_text}"]
    body.append(Html(content))
    for each in status.media_attachments:
        is_image = each.type == "image"
        text = each.description if is_image else f"{each.type}: {each.description}".strip(": ")
        body.append(Reference(each.url, text, image=is_image))
    if status.poll:
        options = ((each.title, counted(each.votes_count, "vote")) for each in status.poll.options)
        body.append(
            Items([(None, f"{title}: {votes}" if votes else title) for title, votes in options])
        )
    if status.card and status.card.title:
        body.append(Reference(status.card.url, status.card.title))
    if status.quote and (quoted := status.quote.quoted_status):
        body.append(Quote([f"{_name(quoted.account)}:", *_post(quoted).body]))
    return Post(
        id=status.id,
        parent=status.in_reply_to_id,
        author=_name(status.account),
        published=status.created_at,
        notes=[counted(status.favourites_count or None, "favourite")],
        body=body,
    )
