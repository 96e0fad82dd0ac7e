"""Whether a title or heading consists of a wall's message, and does not merely contain it."""

from collections import defaultdict
from collections.abc import Iterable

from adaptive_fetch.extraction.notices import Notice, find_notices, fold, unquoted
from adaptive_fetch.extraction.notices.measure import weight

_LONGEST = 160


def read_headlines(heads: Iterable[str], host: str) -> dict[str, dict[str, int]]:
    """The topics of each head that has any, with 3 points for a sentence, down to 1 for a word.

    The topic "about" marks the title of an article on a subject, such as "How to fix a 404".
    """
    kept = [head for head in dict.fromkeys(heads) if len(head) < _LONGEST and "\n" not in head]
    folded = fold(unquoted("\n".join(kept)))
    lines = folded.split("\n")
    by_line = defaultdict(list)
    for notice in find_notices(folded):
        by_line[notice.line].append(notice)
    return {kept[at]: _points(lines[at], notices, host) for at, notices in by_line.items()}


def _points(line: str, notices: list[Notice], host: str) -> dict[str, int]:
    topics = {notice.topic.removesuffix(".title") for notice in notices}
    if "about" in topics and "support" not in topics:  # Walls ask "Why am I seeing this?"
        return {"about": 1}
    filler = [notice.words for notice in notices if notice.topic == "filler"]
    found = {}
    for topic in topics - {"filler"}:
        own = [notice for notice in notices if notice.topic.removesuffix(".title") == topic]
        phrases = sorted((notice.words for notice in own), key=len, reverse=True)
        rest = line
        for words in phrases + filler:
            rest = rest.replace(f" {words} " if words.isascii() else words, " ")
        left = sum(_word_count(word) for word in rest.split() if word not in host)
        several = _word_count(phrases[0]) > 1
        if any(notice.topic == topic for notice in own):
            if left <= 6:
                found[topic] = 3
        elif left <= (2 if " " in phrases[0] else several):
            found[topic] = 2 if (several or filler) and left < 2 else 1
    return found


def _word_count(text: str) -> int:
    dense = weight(text) > len(text)
    return max(text.count(" ") + 1, len(text) // 2 if dense else 0)
