"""Fits the network's weights with torch, on one core."""

import math
from collections.abc import Collection, Mapping, Sequence

import numpy as np
import torch
from torch.nn import functional

from adaptive_fetch.extraction.html.model import vocabulary
from adaptive_fetch.extraction.html.model.features import Array, Features
from adaptive_fetch.extraction.html.model.network import Algebra, judge_blocks
from training.batches import Batcher
from training.examples import KINDS, Example

EPOCHS = 26
LEARNING_RATE = 1e-2
WEIGHT_DECAY, TABLE_DECAY = 0.1, 1.0
DROPOUT = 0.25
# What else the loss counts, beside the cross-entropy of the last judgement.
FIRST_JUDGEMENT, SOFT_F1, PAGE_KIND = 0.2, 0.3, 0.1
# By a layer's name up to its dot. Each costs time on every page, and wider ones gained nothing.
WIDTHS = {"text": 12, "markup": 16, "group": 32, "block": 56, "above": 16, "summary": 12}
WIDTHS |= {"last": 24, "verdict": 1, "kind": len(KINDS)}
_MASK_ROWS = 40_000


class Learning(Algebra):
    """The network's operations on torch. Each layer's weights are made when it is first used."""

    def __init__(self, table_sizes: Mapping[str, int], random: np.random.Generator) -> None:
        self.weights: dict[str, Array] = {
            name: (torch.randn(size, WIDTHS[name]) * 0.01).requires_grad_()
            for name, size in table_sizes.items()
        }
        self._random = random
        # Drawing a new mask would take longer than the layer, so each is a slice of this one.
        self._masks = functional.dropout(torch.ones(_MASK_ROWS, max(WIDTHS.values())), DROPOUT)

    def dense(self, name: str, *inputs: Array) -> Array:
        joined = torch.cat(inputs, 1)
        if name not in self.weights:
            rows, columns = joined.shape[1], WIDTHS[name.partition(".")[0]]
            scale = (0.2 if name.startswith("above") else 1) / math.sqrt(rows)
            self.weights[name] = (torch.randn(rows, columns) * scale).requires_grad_()
            self.weights[name + ".bias"] = torch.zeros(columns, requires_grad=True)
        return torch.addmm(self.weights[name + ".bias"], joined, self.weights[name])

    def layer(self, name: str, *inputs: Array) -> Array:
        result = self.dense(name, *inputs).relu()
        rows, columns = result.shape
        start = self._random.integers(_MASK_ROWS - rows)
        return result * self._masks[start : start + rows, :columns]

    def embed(self, name: str, rows: Array) -> Array:
        known = rows.T != 0
        counts = known.sum(1)
        offsets = counts.cumsum(0) - counts
        return functional.embedding_bag(rows.T[known], self.weights[name], offsets, mode="sum")

    def take(self, values: Array, rows: Array) -> Array:
        return values.index_select(0, rows)

    def running(self, *inputs: Array) -> Array:
        return functional.pad(torch.cat(inputs, 1).cumsum(0), (0, 0, 1, 0))

    def mean_by(self, values: Array, keys: Array) -> Array:
        counts = torch.bincount(keys)
        sums = torch.zeros(len(counts)).index_add(0, keys, values[:, 0])
        return (sums / counts.clamp(min=1)).index_select(0, keys)[:, None]

    def tanh(self, values: Array) -> Array:
        return values.tanh()


def fit(examples: Sequence[Example], words: Mapping[str, Array], seed: int) -> dict[str, Array]:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    known = vocabulary(words)
    tables = {"text": int(known.text.max()) + 1, "markup": int(known.markup.max()) + 1}
    ops, batcher = Learning(tables, random), Batcher(known, random)
    _loss(examples[:1], batcher, ops)  # Makes the weights.
    weights = list(ops.weights.values())
    optimizers = _optimizers(ops.weights, tables)
    batches = [batch for _ in range(EPOCHS) for batch in batcher.shuffled(examples)]
    means = [weight.detach().clone() for weight in weights]
    for step, batch in enumerate(batches):
        progress = step / len(batches)
        _loss(batch, batcher, ops).backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
        for optimizer in optimizers:
            for group in optimizer.param_groups:
                group["lr"] = optimizer.defaults["lr"] * min(progress * 20 + 0.01, 1.1 - progress)
            optimizer.step()
            optimizer.zero_grad()
        # The mean of the late steps is steadier than the last step.
        for mean, weight in zip(means, weights, strict=True):
            mean.lerp_(weight.detach(), 8 / (step + 8))
    fitted = {name: mean.numpy() for name, mean in zip(ops.weights, means, strict=True)}
    for name in tables:
        fitted[name][0] = 0  # An unknown word.
    return {name: array for name, array in fitted.items() if not name.startswith("kind")}


def _optimizers(weights: Mapping[str, Array], tables: Collection[str]) -> list[Array]:
    """Muon for the hidden layers, where it carries over better to unseen sites; else AdamW."""
    layers = [weight for name, weight in weights.items() if name not in tables]
    hidden = [each for each in layers if each.ndim == 2 and each.shape[1] >= WIDTHS["summary"]]
    rest = [each for each in layers if id(each) not in map(id, hidden)]
    groups = [
        {"params": [weights[name] for name in tables], "weight_decay": TABLE_DECAY},
        {"params": rest, "weight_decay": WEIGHT_DECAY},
    ]
    return [
        torch.optim.AdamW(groups, LEARNING_RATE, betas=(0.9, 0.98), fused=True),
        torch.optim.Muon(
            hidden, LEARNING_RATE / 2, WEIGHT_DECAY * 2, adjust_lr_fn="match_rms_adamw"
        ),
    ]


def _loss(batch: Sequence[Example], batcher: Batcher, ops: Learning) -> Array:
    def of_blocks(name: str) -> Array:
        return torch.from_numpy(np.concatenate([getattr(example, name) for example in batch]))

    def by_page(values: Array) -> Array:
        return torch.zeros(len(batch)).index_add(0, owner, values)

    def entropy(odds: Array) -> Array:
        errors = functional.binary_cross_entropy_with_logits(odds[:, 0], target, reduction="none")
        return by_page(errors * weight)

    joined = batcher.join([example.features for example in batch])
    pages = Features(**{name: torch.from_numpy(array) for name, array in joined.items()})
    roots, owner = pages.page.unique(return_inverse=True)
    target, weight, words = of_blocks("target"), of_blocks("weight"), of_blocks("words")
    odds, first_odds, groups = judge_blocks(pages, ops)

    chosen = odds[:, 0].sigmoid() * words
    f1 = (2 * by_page(chosen * target) + 1) / (by_page(chosen + words * target) + 1)
    loss = entropy(odds) + FIRST_JUDGEMENT * entropy(first_odds) + SOFT_F1 * (1 - f1)
    # Learning to tell a forum from an article helps to tell posts from comments.
    kinds = torch.tensor([example.kind for example in batch])
    kind_loss = functional.cross_entropy(
        ops.dense("kind", groups[roots]), kinds, ignore_index=-1, reduction="sum"
    )
    importance = torch.tensor([example.importance for example in batch])
    return (loss @ importance + PAGE_KIND * kind_loss) / 10
