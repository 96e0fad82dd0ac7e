"""The one shape that every platform's answers are mapped to."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias, TypeVar

from msgspec import Struct

from adaptive_fetch.endpoints.exchange import Unavailable
from adaptive_fetch.extraction.page import Page

_Node = TypeVar("_Node")


class Html(Struct, frozen=True):
    text: str
    base: str = ""  # What relative links start from, if not the page's URL.
    skip: str = ""  # A CSS selector for what is no part of the content.


class Markdown(Struct, frozen=True):
    text: str
    base: str = ""
    breaks: bool = False  # Each line end is a line break, as in a comment on GitHub.
    # Rewrites its HTML, where the platform has rules of its own for relative links.
    relink: Callable[[str], str] | None = None


class Rst(Struct, frozen=True):
    """reStructuredText."""

    text: str
    base: str = ""


class Code(Struct, frozen=True):
    text: str
    language: str = ""


class Heading(Struct, frozen=True):
    text: str


class Reference(Struct, frozen=True):
    """A link, or an image with its description."""

    url: str
    text: str = ""
    image: bool = False


class Items(Struct, frozen=True):
    """A list, each of whose items is a link, a remark, or both."""

    items: Sequence[tuple[Reference | None, str]]


class Quote(Struct, frozen=True):
    body: "Sequence[Part]"


# A str is plain text, and a Page is content that has been extracted already.
Part: TypeAlias = str | Html | Markdown | Rst | Code | Heading | Reference | Items | Quote | Page
# ISO 8601 text, seconds since 1970, or a date in words.
Date: TypeAlias = str | float


class Post(Struct, kw_only=True):
    """A reply. `parent` is the `id` of an earlier reply that it answers."""

    body: Sequence[Part] = ()
    author: str = ""
    published: Date = ""
    notes: Sequence[str] = ()  # Shown beside the author, such as "12 points".
    id: str | int | None = None
    parent: str | int | None = None


class Document(Struct, kw_only=True):
    """A page's content: a text of its own and, in a thread, the replies in reading order."""

    title: str = ""
    body: list[Part] = []
    author: str = ""
    published: Date = ""
    notes: Sequence[str] = ()
    facts: dict[str, str] = {}  # Empty values are left out.
    earlier: list[Post] = []  # What the post itself replies to, oldest first.
    replies: list[Post] = []
    replies_heading: str = "Replies"
    site_name: str = ""
    description: str = ""
    language: str = ""
    # Only a title, an abstract or the like: the ladder goes on, in case the page has more.
    partial: bool = False
    # The text is here, but not all that goes with it. Each sentence becomes a warning.
    missing: list[str] = []
    warnings: list[str] = []

    @contextmanager
    def follow_up(self, what: str, *, extra: bool = False) -> Iterator[None]:
        """Around further requests: if one fails, the document stands, with a warning.

        Without an `extra`, the document still counts as whole.
        """
        try:
            yield
        except Unavailable as error:
            sentences = self.warnings if extra else self.missing
            sentences.append(f"{what} could not be read in full: {error}.")

    def expect_replies(self, total: int) -> None:
        """Warn if the platform counts more replies than it gave."""
        if total > len(self.replies) and not self.missing:
            counted = f"The platform counts {total:,} replies and gave {len(self.replies):,}"
            # A count that is a little off has deleted and private replies in it.
            sentences = self.missing if total > 2 * len(self.replies) + 5 else self.warnings
            sentences.append(f"{counted}; the rest were left out, or are deleted or private.")

    def stop_paging(self) -> None:
        self.missing.append(f"Replies after the first {len(self.replies):,} were left out.")


def depth_first(
    roots: Iterable[_Node], children: Callable[[_Node], Iterable[_Node]]
) -> Iterator[tuple[_Node, _Node | None]]:
    """Each node of a tree with its parent, in reading order, however deep the tree is."""
    stack: list[tuple[_Node, _Node | None]] = [(root, None) for root in [*roots][::-1]]
    while stack:
        node, parent = stack.pop()
        yield node, parent
        stack += [(child, node) for child in children(node)][::-1]


def counted(number: int | None, noun: str) -> str:
    return "" if number is None else f"{number:,} {noun}{'' if abs(number) == 1 else 's'}"
