"""The concepts that a text touches on, whatever its exact wording or language.

A phrase is precise and misses what nobody foresaw; single words are the other way round. They are
also cheap to load, so they decide whether an ordinary page is searched for phrases at all.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from adaptive_fetch.extraction.notices import fold, is_unspaced, plain_letters

Concepts = dict[str, set[str]]  # The distinct words of each concept that was found.

_KEY = 3  # Letters.
_GATE = ("pay", "rest", "rest.hint", "read", "side")
_TROUBLE = ("sorry", "challenge", "forbidden", "not_found", "server_error", "login", "parked")


def is_alarming(heads: str, opening: str = "") -> bool:
    """Whether a page's titles, or its first sentences, have any word that a wall's would have."""
    if concepts_in(opening, ("challenge", "forbidden", "consent")):  # The kinds that run long.
        return True
    said = concepts_in(heads, (*_TROUBLE, "consent", "not", "not_found.hint")).keys()
    return bool(said - {"not", "not_found.hint"}) or len(said) > 1


def possible_gates(lines: list[str]) -> list[str]:
    """The lines that could be one of the phrases of a paywall, unlike "Subscribe" alone."""
    return [
        line
        for line, said in zip(lines, concepts_by_line(lines, _GATE), strict=True)
        if len(said - {"side"}) > 1 or (said == {"pay"} and (" " in line or not line.isascii()))
    ]


def concepts_in(text: str, among: Iterable[str]) -> Concepts:
    return _search(fold(text), among) if text else {}


def concepts_by_line(lines: list[str], among: Iterable[str]) -> list[set[str]]:
    """The concepts of each line, for the price of one search."""
    folded = fold("\n".join(lines))
    said: list[set[str]] = [set() for _ in lines]
    for concept, words in _search(folded, among).items():
        for word in words:
            line = 0
            for before in folded.split(word)[:-1]:
                line += before.count("\n")
                said[line].add(concept)
    return said


def _search(folded: str, among: Iterable[str]) -> Concepts:
    words, latin = set(folded.split()), folded.isascii()
    whole, parts = _index(tuple(among), latin)
    found: Concepts = {}
    for word in words & whole.keys():
        for concept in whole[word]:
            found.setdefault(concept, set()).add(f" {word} ")
    keys = {word[:_KEY] for word in words} | {""}
    for key in (keys if latin else keys.union(folded)) & parts.keys():
        for part, concept in parts[key]:
            if part in folded:
                found.setdefault(concept, set()).add(part)
    return found


@cache
def _index(
    concepts: tuple[str, ...], latin: bool
) -> tuple[dict[str, list[str]], dict[str, list[tuple[str, str]]]]:
    """The concepts of each whole word; and all else to look for, filed by how it begins."""
    whole: dict[str, list[str]] = {}
    parts: dict[str, list[tuple[str, str]]] = {}
    for concept in concepts:
        for entry in _entries(concept, latin):
            spaced = entry.replace("_", " ")
            if entry[0] == "*":  # In compounds, or after a prefix: it can be filed under nothing.
                parts.setdefault("", []).append((spaced[1:], concept))
                continue
            if entry[-1] == "*":
                part = f" {spaced[:-1]}"
            elif is_unspaced(entry[-1]):
                part = spaced
            elif "_" in entry:
                part = f" {spaced} "
            else:
                whole.setdefault(entry, []).append(concept)
                continue
            first = part.split()[0]
            by_letter = part[0] != " " or (len(first) < _KEY and part.strip() == first)
            parts.setdefault(first[: 1 if by_letter else _KEY], []).append((part, concept))
    return whole, parts


@cache
def _lines() -> list[str]:
    return Path(__file__).with_name("vocabulary.txt").read_text(encoding="utf-8").splitlines()


@cache
def _entries(concept: str, latin: bool) -> list[str]:
    listed = [line.partition(":")[2] for line in _lines() if line.startswith(f"{concept}:")]
    # Lines in other scripts are most of the work, and of no use to a text in Latin letters.
    return plain_letters(" ".join(it for it in listed if it[1].isascii() or not latin)).split()
