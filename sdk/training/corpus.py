"""The labelled pages, their folds, and their scores through the code that ships."""

import importlib.util
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any
from urllib.parse import urlsplit
from zlib import crc32

from adaptive_fetch.extraction.html import parse, read_document
from adaptive_fetch.extraction.html.model import Model
from adaptive_fetch.extraction.page import Page

FOLDS = 5


@dataclass
class Labelled:
    corpus: str
    html: bytes
    label: dict[str, Any]

    @property
    def site(self) -> str:
        """The registered name without its ending: example.com and blog.example.co.uk are one."""
        names = (urlsplit(self.label.get("url") or "").hostname or self.label["id"]).split(".")
        has_two_endings = len(names) > 2 and len(names[-2]) <= 3 and len(names[-1]) == 2
        return names[-3] if has_two_endings else names[-2:][0]

    @property
    def fold(self) -> int:
        return crc32(self.site.encode()) % FOLDS


def open_corpus(folder: Path) -> ModuleType:
    """The corpus's own readers and scores."""
    path = folder / "corpora.py"
    spec = importlib.util.spec_from_file_location("corpora", path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise SystemExit(f"{folder} is not the corpus: it holds no corpora.py")
    corpora = importlib.util.module_from_spec(spec)
    sys.dont_write_bytecode = True
    spec.loader.exec_module(corpora)
    return corpora


def labelled_pages(corpora: ModuleType) -> list[Labelled]:
    return [Labelled(name, *page) for name in corpora.SCORES for page in corpora.pages(name)]


def read_unseen(pages: Iterable[Labelled], models: Sequence[Model]) -> list[Page]:
    """Read each page as extract() does, with the model that was fitted without the page's site."""
    return [
        read_document(parse(page.html), page.label.get("url"), "text", model=models[page.fold])
        for page in pages
    ]


def scores(
    corpora: ModuleType, pages: Iterable[Labelled], texts: Iterable[str]
) -> dict[str, float]:
    """Each set's own score, and the F1 for each kind of page."""
    sets, kinds = defaultdict(list), defaultdict(list)
    for page, text in zip(pages, texts, strict=True):
        sets[page.corpus].append((text, page.label))
        if kind := page.label.get("type"):
            kinds[f"{page.corpus}: {kind}"].append((text, page.label))
    return {
        name: corpora.SCORES.get(name.partition(":")[0], corpora.word_f1)(scored)
        for name, scored in (*sets.items(), *sorted(kinds.items()))
    }
