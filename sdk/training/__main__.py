"""Rebuild the model from the corpus, and print its scores cross-validated by site."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from adaptive_fetch.extraction.html import model
from adaptive_fetch.extraction.html.model.features import Array
from adaptive_fetch.extraction.html.reading import EMBEDDED_CONFIDENCE
from training import corpus
from training.examples import Example, examples, generated_pages
from training.fitting import fit

# The expected F1 as it is, until cross-validation has shown what it is worth.
_UNCALIBRATED = np.array([[0.0, 1.0], [0.0, 1.0]])
_QUANTILES = (0, 0.02, 0.06, 0.12, 0.2, 0.3, 0.45, 0.6, 0.8, 1)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder with corpora.py and its archives")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, default=model.FILE)
    parser.add_argument("--keep-folds", type=Path, metavar="FOLDER", help="for the benchmark")
    arguments = parser.parse_args()

    corpora = corpus.open_corpus(arguments.corpus)
    pages = corpus.labelled_pages(corpora)
    pages += generated_pages(pages, arguments.seed)
    words, lessons = examples(pages)

    def fitted(on: Sequence[Example]) -> dict[str, Array]:
        weights = fit(on, words, arguments.seed)
        return {name: array.astype(np.float16) for name, array in weights.items()} | words

    models = []
    for fold in range(corpus.FOLDS):
        print(f"Fitting fold {fold + 1} of {corpus.FOLDS}", flush=True)
        arrays = fitted([example for example in lessons if example.fold != fold])
        arrays["calibration"] = _UNCALIBRATED
        models.append(model.Model(arrays))
        if arguments.keep_folds:
            _save(arguments.keep_folds / f"fold-{fold}.msgpack", arrays)
    read = corpus.read_unseen(pages, models)
    for name, score in corpus.scores(corpora, pages, [page.content for page in read]).items():
        print(f"{name:22}{score:.4f}")

    # Embedded content, and a page with no text, get a confidence that is not the model's.
    pairs = [
        (result.confidence, corpora.word_f1([(result.content, page.label)]))
        for page, result in zip(pages, read, strict=True)
        if page.corpus in ("wcxb", "news") and result.confidence not in (EMBEDDED_CONFIDENCE, 1)
    ]
    calibration = _calibration(np.array(sorted(pairs)))
    _save(arguments.output, fitted(lessons) | {"calibration": calibration})
    print(f"Wrote {arguments.output}")


def _calibration(pairs: Array) -> Array:
    """Points of a rising curve from the expected F1 to the real one."""
    cuts = [round(quantile * len(pairs)) for quantile in _QUANTILES[1:-1]]
    bins = np.split(pairs, cuts)
    expected, real = np.array([part.mean(0) for part in bins]).T
    print("Pages  expected F1  real F1")
    for part, promised, reached in zip(bins, expected, real, strict=True):
        print(f"{len(part):5}{promised:13.3f}{reached:9.3f}")
    curve = np.array([[0, *expected, 1], np.maximum.accumulate([0, *real, 0.99])])
    given = np.interp(pairs[:, 0], *curve)
    print(
        f"Confidence and real F1: correlation {np.corrcoef(given, pairs[:, 1])[0, 1]:.2f}, "
        f"mean error {np.abs(given - pairs[:, 1]).mean():.3f}"
    )
    return curve


def _save(path: Path, arrays: dict[str, Array]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(model.to_bytes(arrays))


if __name__ == "__main__":
    main()
