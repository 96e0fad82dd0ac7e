"""The concepts that a text touches on, whatever its exact wording or language.

A phrase is precise and misses what nobody foresaw; single words are the other way round. They are
also cheap to load, so they decide whether an ordinary page is searched for phrases at all.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from adaptive_fetch.extraction.notices import fold, is_unspaced, plain_letters

Concepts = dict[str, set[str]]  # The distinct words of each concept that was found.


_TROUBLE = ("sorry", "challenge", "forbidden", "not_found", "server_error", "login", "parked")


def is_alarming(heads: str, opening: str = "") -> bool:
    """Whether a page's titles, or its first sentences, have any word that a wall's would have."""
    if concepts_in(opening, ("challenge", "forbidden", "consent")):  # The kinds that run long.
        return True
    said = concepts_in(heads, (*_TROUBLE, "consent", "not", "not_found.hint")).keys()
    return bool(said - {"not", "not_found.hint"}) or len(said) > 1


def may_be_a_gate(line: str) -> bool:
    """Whether a line could be one of the phrases of a paywall, unlike "Subscribe" alone."""
    said = concepts_in(line, ("pay", "rest", "rest.hint", "read"))
    if said.keys() == {"pay"} and (" " in line or not line.isascii()):
        return not concepts_in(line, ("side",))
    return len(said) > 1


def concepts_in(text: str, among: Iterable[str]) -> Concepts:
    folded = fold(text)
    words, latin = set(folded.split()), folded.isascii()
    found = {}
    for concept in among:
        whole, parts = _entries(concept, latin)
        if matches := (words & whole).union([part for part in parts if part in folded]):
            found[concept] = matches
    return found


@cache
def _lines() -> list[str]:
    return Path(__file__).with_name("vocabulary.txt").read_text(encoding="utf-8").splitlines()


@cache
def _entries(concept: str, latin: bool) -> tuple[set[str], list[str]]:
    """A concept's whole words, and what else to look for as it stands in a folded text."""
    whole, parts = set(), []
    listed = [line.partition(":")[2] for line in _lines() if line.startswith(f"{concept}:")]
    # Lines in other scripts are most of the work, and of no use to a text in Latin letters.
    for entry in plain_letters(
        " ".join(it for it in listed if it[1].isascii() or not latin)
    ).split():
        if entry[-1] == "*":
            parts.append(f" {entry[:-1]}".replace("_", " "))
        elif is_unspaced(entry[-1]):
            parts.append(entry.replace("_", " "))
        elif "_" in entry:
            parts.append(f" {entry} ".replace("_", " "))
        else:
            whole.add(entry)
    return whole, parts
