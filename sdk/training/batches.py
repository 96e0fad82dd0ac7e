"""Pages joined into batches, with many of their words left out.

Left to see every class and word, the network learns the sites by heart.
"""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import fields

from adaptive_fetch.extraction.html.model import TAGS
from adaptive_fetch.extraction.html.model.features import EDGE_ROWS, Array, Features, Vocabulary
from adaptive_fetch.extraction.html.model.words import Words
from training.examples import Example

BLOCKS_A_STEP = 2500
WORD_DROPOUT = 0.35
# How often a page is shown as if its language were unknown, and as if it had no classes.
UNKNOWN_LANGUAGE = 0.3
CLASSLESS = 0.3
_BLOCK_INDICES = {"previous", "following", "heading", "start", "end"}
_GROUP_INDICES = {"parent", "page", "opened", "closed", "group_parent", "group_page", "by_start"}
_WORD_COLUMNS = ("text", "markup", "group_markup")


class Batcher:
    def __init__(self, vocabulary: Vocabulary, random: np.random.Generator) -> None:
        self._random = random
        self._is_tag = np.zeros(int(vocabulary.markup.max()) + 1, bool)
        self._is_tag[vocabulary.markup[Words(list(TAGS), markup=True).hash]] = True

    def shuffled(self, examples: Sequence[Example]) -> list[list[Example]]:
        batches: list[list[Example]] = [[]]
        blocks = 0
        for index in self._random.permutation(len(examples)):
            if blocks >= BLOCKS_A_STEP:
                batches.append([])
                blocks = 0
            batches[-1].append(examples[index])
            blocks += len(examples[index].target)
        return batches

    def join(self, pages: Sequence[Features]) -> dict[str, Array]:
        """The fields of several pages as those of one."""
        blocks = np.cumsum([0] + [len(page.size) for page in pages])
        groups = np.cumsum([0] + [len(page.start) for page in pages])
        offsets = dict.fromkeys(_BLOCK_INDICES, blocks) | dict.fromkeys(_GROUP_INDICES, groups)
        offsets["kin"] = np.cumsum([0] + [page.kin.max() + 1 for page in pages])
        words = zip(*map(self._thinned, pages), strict=True)
        joined = {
            name: np.concatenate(parts, 1) for name, parts in zip(_WORD_COLUMNS, words, strict=True)
        }
        for name in {field.name for field in fields(Features)} - joined.keys():
            parts = [getattr(page, name) for page in pages]
            if name in offsets:
                parts = [part + offset for part, offset in zip(parts, offsets[name], strict=False)]
            joined[name] = np.ascontiguousarray(np.concatenate(parts))
        return joined

    def _thinned(self, page: Features) -> tuple[Array, Array, Array]:
        # A word is left out of a whole page, or its other uses there would give it away.
        kept = self._random.random(1024) > WORD_DROPOUT
        unknown_language, classless = self._random.random(2) < (UNKNOWN_LANGUAGE, CLASSLESS)
        markup, group_markup = (
            rows * (self._is_tag[rows] if classless else kept[rows & 1023])
            for rows in (page.markup, page.group_markup)
        )
        text = page.text * (page.text < EDGE_ROWS if unknown_language else kept[page.text & 1023])
        return text, markup, group_markup
