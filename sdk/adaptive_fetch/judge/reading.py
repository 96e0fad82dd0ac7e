"""One view of any candidate, with what it tells its visitor worked out on demand."""

import re
from collections import defaultdict
from functools import cached_property

from adaptive_fetch.extraction.facts import LONGEST_NOTICE, MOST_READ, Facts
from adaptive_fetch.extraction.notices import Notice, find_notices, fold, unquoted
from adaptive_fetch.extraction.notices.measure import (
    LONG,
    content_weight,
    lines_of,
    plain,
    prose_weight,
    weight,
)
from adaptive_fetch.extraction.notices.vocabulary import concepts_in, is_alarming
from adaptive_fetch.extraction.page import Page
from adaptive_fetch.judge.headlines import read_headlines

# The kinds of wall that words tell. Earlier ones win a tie.
KINDS = ("challenge", "rate_limited", "forbidden", "login", "not_found", "parked", "server_error")
PARAGRAPH = 80  # The least weight of a line that is a paragraph and not a label.
_LABEL = 48  # A shorter line is a label or a single statement.
_OPENING = 420  # A wall says what it is within this much prose.
_SENTENCE_END = r"(?<=[.!?:])\s|[。！？]"
_SUBHEADS = {f"{kind}.title" for kind in ("challenge", "forbidden", "not_found", "parked")}
_GATE_WORDS = ("pay", "join", "login", "rest", "rest.hint", "read")
_OF_STATUS = {401: "login", 403: "forbidden", 404: "not_found", 429: "rate_limited"}
_SLOT = r"\{\{ ?[\w.$]+ ?\}\}"
_TITLE_PARTS = r" [-–—·•»/] |[|｜]| :: "


class Reading:
    def __init__(self, page: Page, url: str) -> None:
        self.page = page
        self.url = url
        facts = page.facts or Facts()
        self.size = facts.size or content_weight(page.content)
        # A candidate that was not inspected is judged by its content alone.
        inspected = facts.prose is not None or facts.text
        self.facts = facts if inspected else _facts_of_text(page, self.size)
        self.short = self.facts.prose is not None
        if page.selector_matched is not None and self.short:
            self.size = self.prose  # A selection says nothing of how much the page holds.

    @cached_property
    def prose(self) -> int:
        """The weight of the sentences, leaving out links and labels."""
        return self.size if self.facts.prose is None else prose_weight(self.facts.prose)

    @cached_property
    def said(self) -> int:
        """`prose` without what the choice of content took for the site's own small print."""
        return min(self.prose, max(self.size, self.prose // 3))

    @cached_property
    def first_paragraph(self) -> int:
        """The number of the first line that is more than a label or a heading."""
        for number, line in enumerate(self.lines):
            sentence = weight(line) >= 25 and line[-1] in ".。"
            body = (sentence or weight(line) >= PARAGRAPH) and line not in self.facts.headings
            if body and self._is_content(line):
                return number
        return len(self.lines)

    def is_paragraph(self, line: str) -> bool:
        return self.reads_as_paragraph(line) and self._is_content(line)

    def reads_as_paragraph(self, line: str) -> bool:
        least = _LABEL if line[-1] in '.。…"”' else 120
        return weight(line) >= least and line not in self.facts.headings

    def _is_content(self, line: str) -> bool:
        selected = self.page.selector_matched is not None
        return selected or line[5:25] in self._content or line[-25:-5] in self._content

    @cached_property
    def _content(self) -> str:
        return plain(self.page.content[:12_000])

    @cached_property
    def lines(self) -> list[str]:
        lines = [
            it for it in lines_of(self.facts.text[:MOST_READ]) if it not in self.facts.other_gates
        ]
        # In a long page only a gate's few words matter.
        return lines if self.short else [line for line in lines if len(line) <= LONGEST_NOTICE]

    @cached_property
    def notices(self) -> list[Notice]:
        return notices_in("\n".join(self.lines))

    @cached_property
    def topics(self) -> dict[str, set[str]]:
        """The distinct phrases of each topic in the text."""
        found = defaultdict(set)
        for notice in self.notices:
            found[notice.topic].add(notice.words)
        return found

    @cached_property
    def opening(self) -> int:
        """How many lines come before the page has said much."""
        said = 0
        for number, line in enumerate(self.lines):
            if said > _OPENING:
                return number
            said += size if (size := weight(line)) >= PARAGRAPH else 0
        return len(self.lines)

    @cached_property
    def message(self) -> list[str]:
        """The headings and the first sentences, without links."""
        prose = self.facts.prose or ""
        unlinked = {*lines_of(prose), *self.facts.headings}
        lines = self.lines[: self.opening]
        start = next((at for at, line in enumerate(lines) if line in self.facts.headings), 0)
        return [
            line
            for line in lines[start:]
            # A sentence may hold a link.
            if line in unlinked or (len(line) > 20 and (line[:14] in prose or line[-14:] in prose))
        ]

    @cached_property
    def is_essay(self) -> bool:
        """Whether the page has the several full paragraphs of an article."""
        # A wall's statements are often as long as a sentence, but set as labels, with no stop.
        full = (
            it for it in self.lines if weight(it) >= (PARAGRAPH if it[-1].isalnum() else _LABEL)
        )
        return not self.short or sum(map(self._is_content, full)) >= 4

    @cached_property
    def is_ordinary(self) -> bool:
        """Whether a short page is so plainly an article that no phrase need be looked for."""
        facts = self.facts
        marked = facts.noindex or facts.role or facts.declared_paid or facts.gate is not None
        if not self.short or marked or facts.password or facts.captcha or not self.is_titled:
            return False
        paragraphs = [line for line in self.lines if self.is_paragraph(line)]
        if len(paragraphs) < 4 or self.prose < 600:
            return False
        if is_alarming("\n".join((facts.title, *facts.headings)), self._content[:300]):
            return False
        labels = (line for line in self.lines if line not in paragraphs[:-1])
        ending = concepts_in("\n".join((*labels, facts.aside)), _GATE_WORDS)
        return "pay" not in ending and len(ending) < 2

    @cached_property
    def unexplained(self) -> int:
        """Paragraphs that hold none of the words of a wall: the page's own matter."""
        explained = {
            notice.line
            for notice in self.notices
            if notice.topic
            not in ("filler", "about", "side", "accept", "loading", "defines", "paid")
            and "." not in notice.topic
        }
        return sum(
            weight(line) >= PARAGRAPH and number not in explained and self._is_content(line)
            for number, line in enumerate(self.lines)
        )

    @cached_property
    def has_placeholder(self) -> bool:
        """Whether a line is only "Loading…", "0 results" or a template's slot."""
        few = len(self.lines) <= (1 if self.facts.headings else 3)
        only = " ".join(self.lines) if few else ""
        if 0 < weight(only) < 70 and (only.endswith(("…", "...")) or self.topics.get("loading")):
            return True
        minor = {notice.line for notice in self.notices if notice.topic == "side"}
        for notice in self.notices:
            if notice.topic == "loading" and notice.line not in minor:
                line = self.lines[notice.line]
                before, _, after = fold(line).partition(notice.words)
                rest = weight(before.strip() + after.strip())
                # "Loading the report…" counts, but not a widget's "Like Loading…" or "more".
                widget = "more" in after or (
                    before.isascii() and before.strip() and not after.strip()
                )
                trails = line.endswith(("…", "...")) and not widget
                if rest <= (45 if trails else 14 if "0" in line else 0):
                    return True
        return not self.facts.article and re.search(_SLOT, self.facts.text) is not None

    @cached_property
    def _heads(self) -> dict[str, dict[str, int]]:
        headings = self.facts.headings or (self.lines[:1] if self.short else ())
        host = self.url.partition("//")[2].partition("/")[0]
        return read_headlines((*self.title_parts, *headings), host)

    @cached_property
    def title_parts(self) -> list[str]:
        return re.split(_TITLE_PARTS, self.facts.title)[:4]

    @cached_property
    def headlines(self) -> dict[str, int]:
        """The points for each topic that the title, a heading or a line above the text states."""
        heads = list(self._heads.values())
        if self.short and self.facts.prose:
            labels = {
                self.lines[notice.line]
                for notice in self.notices
                if notice.topic in _SUBHEADS and notice.line < self.first_paragraph
            }
            unlinked = labels.intersection(lines_of(self.facts.prose)) if labels else ()
            for head in read_headlines(unlinked, "").values():
                heads.append({topic: points for topic, points in head.items() if points > 1})
        topics = {topic for head in heads for topic in head}
        return {topic: max(head.get(topic, 0) for head in heads) for topic in topics}

    @cached_property
    def is_titled(self) -> bool:
        """Whether the title repeats the heading, as an article's does, and it is no host name."""
        heading = "".join(self.facts.headings[:1]).lower()
        return bool(heading) and heading in self.facts.title.lower() and not self.is_under_host

    @cached_property
    def is_under_host(self) -> bool:
        """Whether the heading is a host name, as on a page that a CDN or a registrar fills in."""
        heading = "".join(self.facts.headings[:1])
        return re.fullmatch(r"[\w.-]+\.[A-Za-z]{2,}", heading) is not None

    @cached_property
    def is_about(self) -> bool:
        """Whether the page sets out to explain something."""
        main = self.facts.headings[0] if self.facts.headings else max(self.title_parts, key=len)
        return "about" in self._heads.get(main, ()) or any(
            notice.topic == "defines" and notice.line <= self.first_paragraph
            for notice in (self.notices if self.short else ())
        )


def kind_of_status(status: int) -> str | None:
    return _OF_STATUS.get(status, "server_error" if status >= 500 else None)


def is_direct(notice: Notice, line: str) -> bool:
    """Whether the phrase is most of its sentence, and not a passing mention in a longer one."""
    return weight(line) < _LABEL or any(
        notice.words in fold(sentence) and 2 * len(notice.words) >= len(sentence)
        for sentence in re.split(_SENTENCE_END, line)
    )


def notices_in(text: str, only: str = "") -> list[Notice]:
    notices = find_notices(fold(unquoted(text)), only) if text else []
    # "This site is protected by reCAPTCHA" does not say that "this site is protected".
    harmless: dict[int, str] = defaultdict(str)
    for notice in notices:
        if notice.topic == "side.harmless":
            harmless[notice.line] += notice.words + "\n"
    return [it for it in notices if it.words not in harmless[it.line]] if harmless else notices


def topics_in(text: str) -> set[str]:
    return {notice.topic for notice in notices_in(text)}


def _facts_of_text(page: Page, size: int) -> Facts:
    title = page.title or ""
    if size >= LONG:
        return Facts(title=title, text=plain(page.content[-1200:]))
    content = page.content[:20_000]
    headings = re.findall(r"(?m)^#{1,2} (.+)", content)[:2]
    return Facts(
        title=title,
        headings=tuple(map(plain, headings)),
        text=plain(content),
        prose=plain(content, links=False),
        article="`" in content,
    )
