"""The corpora and the generated pages as examples to learn from."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from adaptive_fetch.extraction.embedded import embedded_html, restore_streamed
from adaptive_fetch.extraction.html import convert
from adaptive_fetch.extraction.html.blocks import Outline
from adaptive_fetch.extraction.html.model import vocabulary
from adaptive_fetch.extraction.html.model.features import (
    About,
    Array,
    Features,
    features,
)
from adaptive_fetch.extraction.html.model.words import Words
from adaptive_fetch.extraction.html.parsing import parse
from adaptive_fetch.extraction.html.reading import about, outline_to_choose_from
from adaptive_fetch.extraction.metadata import read_metadata
from training import labels
from training.corpus import Labelled
from training.generated import generate

KINDS = ("article", "documentation", "forum", "product", "collection", "listing", "service")
GENERATED_PAGES = 2500
# `news` is small, and its labels are the strictest.
IMPORTANCE = {"wcxb": 1.0, "news": 5.0, "multilingual": 1.0, "generated": 0.4}
# A word is learnt only if this many sites use it, so none stands for one site.
SITES_FOR_A_WORD = {"text": 25, "markup": 8}


@dataclass
class Example:
    features: Features
    target: Array
    weight: Array  # Of each block in the cross-entropy.
    words: Array  # Of each block in the F1; all zero where the label is not a whole text.
    importance: float
    kind: int  # Of page, as an index into KINDS; -1 where the label does not say.
    fold: int


def generated_pages(real: Sequence[Labelled], seed: int) -> list[Labelled]:
    random = Random(seed)
    counts = Counter(
        word for page in real for word in labels.WORD.findall(page.label.get("text", "").lower())
    )
    words = [word for word, count in counts.most_common(5000) for _ in range(count // 20 + 1)]
    pages = []
    for number in range(GENERATED_PAGES):
        html, content = generate(random, words)
        label = {"id": f"generated-{number}", "text": convert(content, format="text")}
        pages.append(Labelled("generated", html.encode(), label))
    return pages


def examples(pages: Sequence[Labelled]) -> tuple[dict[str, Array], list[Example]]:
    """The words worth learning, which are chosen without the labels, and the examples."""
    read = [_read(page) for page in pages]
    words = _common_words(pages, read)
    known = vocabulary(words)
    made = (
        _example(page, outline, features(outline.blocks, outline.groups, said, known))
        for page, (outline, said) in zip(pages, read, strict=True)
        if any(block.text for block in outline.blocks)
    )
    return words, [example for example in made if example is not None]


def _read(page: Labelled) -> tuple[Outline, About]:
    document, url = parse(page.html), page.label.get("url")
    restore_streamed(document)
    title, metadata = read_metadata(document, url)
    outline = outline_to_choose_from(document)
    shown = "\n\n".join(block.text for block in outline.blocks)
    embedded = embedded_html(document, metadata, url=url, title=title, content=shown)
    if embedded and embedded.is_page:
        outline = outline_to_choose_from(parse(embedded.html))
    for block in outline.blocks:  # These would keep every page's tree in memory.
        block.frame, block.styles = None, {}
    outline.wholes.clear()
    return outline, About(*about(title, metadata, url))


def _common_words(
    pages: Sequence[Labelled], read: Sequence[tuple[Outline, About]]
) -> dict[str, Array]:
    sites: dict[str, dict[int, set[str]]] = {"text": defaultdict(set), "markup": defaultdict(set)}
    for page, (outline, said) in zip(pages, read, strict=True):
        markups = [block.markup for block in outline.blocks] + [
            group[2] for group in outline.groups
        ]
        text = Words([block.text[:80] for block in outline.blocks if page.corpus != "generated"])
        for name, words in ("text", text), ("markup", Words([*markups, said.kind], markup=True)):
            for word in np.unique(words.hash).tolist():
                sites[name][word].add(page.site)
    return {
        f"{name}.words": np.array(
            sorted(word for word, users in sites[name].items() if len(users) >= least), np.int32
        )
        for name, least in SITES_FOR_A_WORD.items()
    }


def _example(page: Labelled, outline: Outline, seen: Features) -> Example | None:
    words = np.array([len(labels.WORD.findall(block.text)) for block in outline.blocks], np.float32)
    name = page.label.get("type", "article" if page.corpus == "news" else None)
    about_the_page = IMPORTANCE[page.corpus], KINDS.index(name) if name else -1, page.fold
    if "text" not in page.label:
        target, trust = labels.from_snippets(outline, page.label)
        # Each snippet counts by itself; the guesses between and around them share one weight.
        weight = trust * (words > 0)
        weight *= np.where(trust > 0.2, 0.12, 0.3 / max(weight[trust <= 0.2].sum(), 1))
        return Example(seen, target, weight, words * 0, *about_the_page)
    target = labels.from_text(outline, page.label["text"])
    if target @ words < 0.3 * len(labels.WORD.findall(page.label["text"])):
        return None  # The labelled text is not in the body.
    if page.corpus == "generated":
        words = np.sqrt(words)  # No short block may be lost either.
    # An error costs as it does in the F1: by its size beside that of the content.
    weight = words**0.75
    weight /= max(weight @ target, weight.sum() / 8, 5)
    return Example(seen, target, weight * 0.5, words, *about_the_page)
