"""The concepts that a text touches on, whatever its exact wording or language.

A phrase is precise and misses what nobody foresaw; single words are the other way round. They are
also cheap to load, so they decide whether an ordinary page is searched for phrases at all.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from adaptive_fetch.extraction.notices import fold, is_unspaced, plain_letters

Concepts = dict[str, set[str]]  # The distinct words of each concept that was found.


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
    listed = " ".join(line.partition(":")[2] for line in _lines() if line.startswith(f"{concept}:"))
    for entry in plain_letters(listed).split():
        if latin and not entry.isascii():
            continue
        if entry[-1] == "*":
            parts.append(f" {entry[:-1]}".replace("_", " "))
        elif is_unspaced(entry[-1]):
            parts.append(entry.replace("_", " "))
        elif "_" in entry:
            parts.append(f" {entry} ".replace("_", " "))
        else:
            whole.add(entry)
    return whole, parts
