"""The network that gives each block its chance of being main content.

It first judges each block from its own words, markup and measures and from the elements around
it. It sums those judgements over every group, and then judges each block again, knowing how its
groups, its neighbours, its heading and the blocks that look like it have fared.

`judge_blocks` is written once: training runs it on torch through a subclass of `Algebra`.
"""

import math
from collections.abc import Mapping

import numpy as np

from adaptive_fetch.extraction.html.model.features import Array, Features

# OpenBLAS shares larger products among threads, which then spin on other cores for nothing.
_MAX_PRODUCT = 262_144


class Algebra:
    """The operations that the network is made of, with its weights."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights

    def dense(self, name: str, *inputs: Array) -> Array:
        """An affine map of the inputs side by side."""
        matrix = self.weights[name]
        rows = len(inputs[0])
        if rows * matrix.size <= _MAX_PRODUCT:
            result = (np.concatenate(inputs, axis=1) if len(inputs) > 1 else inputs[0]) @ matrix
        else:
            parts = math.ceil(rows / (_MAX_PRODUCT // matrix.size))
            padded = np.zeros((rows + -rows % parts, len(matrix)), np.float32)
            np.concatenate(inputs, axis=1, out=padded[:rows])
            result = padded.reshape(parts, -1, len(matrix)) @ matrix
            result = result.reshape(len(padded), -1)[:rows]
        result += self.weights[name + ".bias"]
        return result

    def layer(self, name: str, *inputs: Array) -> Array:
        result = self.dense(name, *inputs)
        return np.maximum(result, 0, out=result)

    def embed(self, name: str, rows: Array) -> Array:
        """For each column of `rows`, the sum of those rows of a table."""
        return self.weights[name].take(rows, 0).sum(0)

    def take(self, values: Array, rows: Array) -> Array:
        return values.take(rows, 0)

    def running(self, *inputs: Array) -> Array:
        """Row i is the sum of the rows before i."""
        values = np.concatenate(inputs, axis=1)
        result = np.zeros((len(values) + 1, values.shape[1]), np.float32)
        values.cumsum(0, out=result[1:])
        return result

    def mean_by(self, values: Array, keys: Array) -> Array:
        """For each row of one column, the mean of the rows with the same key."""
        sums = np.bincount(keys, values[:, 0])[keys]
        return (sums / np.bincount(keys)[keys]).astype(np.float32)[:, None]

    def tanh(self, values: Array) -> Array:
        return np.tanh(values)


def judge_blocks(page: Features, ops: Algebra) -> tuple[Array, Array, Array]:
    """Each block's log-odds. Training also uses the first judgement and the view of each group."""
    take = ops.take

    def from_above(name: str, groups: Array) -> Array:
        """For each block, a sum over all the groups around it."""
        message = ops.dense(name, groups)
        opened = ops.running(take(message, page.by_start))
        return ops.tanh(take(opened, page.opened) - take(ops.running(message), page.closed))

    groups = ops.layer("group", page.group_measures, ops.embed("markup", page.group_markup))
    blocks = ops.layer(
        "block",
        page.measures,
        ops.embed("text", page.text),
        ops.embed("markup", page.markup),
        from_above("above", groups),
    )
    # A few numbers for each block, of which the first is the first judgement.
    first = ops.dense("summary", blocks)
    summary = ops.tanh(first * 0.5)
    chance = summary[:, :1] * 0.5 + 0.5

    weight = page.size**0.5 * 0.1 + 0.1
    running = ops.running(chance * page.size * 0.01, weight, summary * weight)
    held = take(running, page.end) - take(running, page.start)
    content, mean_summary = held[:, :1], held[:, 2:] / held[:, 1:2]
    all_content = take(content, page.group_page) + 0.1
    groups = ops.layer(
        "group.again", groups, mean_summary, content / all_content, take(summary, page.start)
    )
    groups = ops.layer(
        "group.nested", groups, take(groups, page.group_parent), take(groups, page.group_page)
    )

    content_before = running[:-1, :1] - take(running[:, :1], take(page.start, page.page))
    previous, following = take(summary, page.previous), take(summary, page.following)
    blocks = blocks + ops.layer(
        "block.again",
        blocks,
        take(groups, page.parent),
        from_above("above.again", groups),
        previous,
        following,
        take(previous, page.previous),
        take(following, page.following),
        take(summary, page.heading),
        ops.mean_by(chance, page.kin),
        content_before / take(all_content, page.page),
    )
    return ops.dense("verdict", ops.layer("last", blocks)), first[:, :1], groups
