"""V2EX: a topic with its replies."""

from msgspec import Struct

from adaptive_fetch.endpoints.document import Document, Html, Part, Post
from adaptive_fetch.endpoints.endpoint import Link, Reading
from adaptive_fetch.endpoints.exchange import MOST_PAGES, Api, Limit, Unavailable, get_json

ORIGIN = "https://www.v2ex.com/api"
API = Api(limits=[Limit(600, 3600)])


class Member(Struct, frozen=True):
    username: str = ""


class Item(Struct):
    """A topic or a reply."""

    id: int
    title: str = ""
    content: str = ""
    content_rendered: str = ""
    member: Member = Member()
    created: int = 0
    replies: int | None = None

    @property
    def body(self) -> list[Part]:
        return [Html(self.content_rendered) if self.content_rendered else self.content]


def read(link: Link) -> Reading:
    if not (found := link.match(r"/t/(\d+)")):
        return None
    topics = yield from get_json(f"{ORIGIN}/topics/show.json?id={found[1]}", list[Item], API)
    if not topics or not (topic := topics[0]).title:
        raise Unavailable("the API has nothing")
    document = Document(
        title=topic.title,
        body=topic.body,
        author=topic.member.username,
        published=topic.created,
        site_name="V2EX",
    )
    if topic.replies == 0:
        return document
    seen: dict[int, Item] = {}  # The server may ignore `page`, and send the same again.
    url = f"{ORIGIN}/replies/show.json?topic_id={found[1]}"
    with document.follow_up("The replies"):
        for page in range(1, MOST_PAGES + 1):
            before = len(seen)
            replies = yield from get_json(url + f"&page={page}" * (page > 1), list[Item], API)
            seen |= {each.id: each for each in replies}
            if len(seen) == before or len(seen) >= (topic.replies or 0):
                break
        else:
            document.missing.append(f"Replies after the first {len(seen):,} were left out.")
    document.replies = [
        Post(author=each.member.username, published=each.created, body=each.body)
        for each in seen.values()
    ]
    document.expect_replies(topic.replies or 0)
    return document
