"""The passages of a page that best match a query, by BM25."""

import math
import re
import unicodedata
from collections import Counter
from functools import lru_cache

from adaptive_fetch.agent.sections import Heading, Layout, Span, without_links

_LONGEST_PASSAGE = 6000
_MOST_PASSAGES = 5
_LEAST_SHARE_OF_BEST = 0.4
_OWN_HEADING_WEIGHT = 3
_K1, _B = 1.2, 0.6

# Scripts that put no space between words, or glue particles to them, match by pairs of letters:
# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# `\w` lacks the vowel signs of Indic scripts.
_LETTER = rf"[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff]"
_WORD = re.compile(rf"([{_UNSPACED}]+)|([cf](?:\+\+|#)|(?:{_LETTER})+)")
_CAMEL_CASE = re.compile(r"\b[A-Z]?[a-z]++(?:[A-Z][a-z]++)+")
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u0652]")
_ENDING = re.compile(r"(?<=\w{3})(?:(?:at)?ions?|y?ings?|[iy]?e[ds]|y?(?<!s)s|e|y)$")
# A page has few passages, so these can look rare in it, and questions are full of them.
_FILLER = re.compile(
    r"\b(?:an?|the|is|are|was|were|do|does|did|can|i|it|of|to|in|on|for|and|or|about"
    r"|what|which|who|when|where|why|how)\b",
    re.I,
)


def best_passages(layout: Layout, query: str, limit: int) -> list[Span]:
    """Best first, and at most `limit` characters in all. Empty where no word matches."""
    wanted = set(_terms(_FILLER.sub(" ", query)) or _terms(query))
    spans = list(layout.passages(min(limit, _LONGEST_PASSAGE)))
    counts, lengths = _count(layout, spans, wanted)
    holders = Counter(term for count in counts for term in count)
    rarity = {term: math.log(1 + (len(spans) - n + 0.5) / (n + 0.5)) for term, n in holders.items()}
    usual_length = sum(lengths) / len(lengths) or 1

    def score(count: Counter[str], length: int) -> float:
        damping = _K1 * (1 - _B + _B * length / usual_length)
        return sum(rarity[term] * n / (n + damping) for term, n in count.items())

    ranked = sorted(zip(map(score, counts, lengths), spans, strict=True), key=lambda pair: -pair[0])
    chosen = []
    for points, (start, end) in ranked[:_MOST_PASSAGES]:
        if points > _LEAST_SHARE_OF_BEST * ranked[0][0] and end - start <= limit:
            chosen.append((start, end))
            limit -= end - start
    return chosen


def _count(
    layout: Layout, spans: list[Span], wanted: set[str]
) -> tuple[list[Counter[str]], list[int]]:
    """For each passage: how often it, or a heading above it, has each wanted term; its length."""
    counts, lengths = [], []
    characters = [term for term in wanted if re.fullmatch(f"[{_UNSPACED}]", term)]
    above: list[Heading] = []
    coming = layout.headings[::-1]
    for start, end in spans:
        while coming and coming[-1].start < end:
            heading = coming.pop()
            above = [*(each for each in above if each.level < heading.level), heading]
        text = without_links(layout.text[start:end])
        terms = _terms(text)
        lengths.append(len(terms))
        # A word may be a part of a name in code, or one character that no pair holds alone.
        terms += _terms(re.sub("(?=[A-Z])", " ", " ".join(_CAMEL_CASE.findall(text))))
        terms += [each for each in characters for _ in range(text.count(each))]
        for heading in above:
            terms += _terms(heading.title) * (_OWN_HEADING_WEIGHT if heading.start >= start else 1)
        counts.append(Counter(filter(wanted.__contains__, terms)))
    return counts, lengths


def _terms(text: str) -> list[str]:
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    terms: list[str] = []
    for run, word in _WORD.findall(text.casefold()):
        if word:
            terms.append(_stem(word[:40]))
        else:
            terms += [run[at : at + 2] for at in range(max(1, len(run) - 1))]
    return terms


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    # Cutting long words short stands in for the endings of other languages.
    return _ENDING.sub("", word)[:7] if word.isalpha() else word
