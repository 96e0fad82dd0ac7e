"""Extraction beside rs-trafilatura and Trafilatura: accuracy, CPU time, and pages built to hurt.

The shipped model has seen the corpus, so our accuracy is printed only for `--folds`, the models
that `python -m training CORPUS --keep-folds FOLDER` fitted, each without the sites that it reads.
"""

import argparse
import importlib.util
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.benchmarks.reading import peak_megabytes

from adaptive_fetch import extract
from adaptive_fetch.extraction.html.model import Model, from_bytes
from training import corpus

OURS = "adaptive-fetch"
SENTENCE = "The tide fills the pond twice a day, and the miller works when it falls. "


def readers():
    """Each reader with its defaults. Ours gives Markdown and metadata, the peers plain text."""
    found = {OURS: lambda html, url: extract(html, url).content}
    if importlib.util.find_spec("rs_trafilatura"):
        import rs_trafilatura

        found["rs-trafilatura"] = lambda html, url: (
            rs_trafilatura.extract_bytes(html, url=url).main_content
        )
    if importlib.util.find_spec("trafilatura"):
        import trafilatura

        found["Trafilatura"] = lambda html, url: trafilatura.extract(
            html, url=url, include_comments=False
        )
    return found


def run(name, read, pages):
    texts = []
    started = time.process_time()
    for page in pages:
        try:
            texts.append(read(page.html, page.label.get("url")) or "")
        except Exception:
            if name == OURS:
                raise
            texts.append("")
    return texts, time.process_time() - started


def in_turns(pages, at_once=50):
    """Each reader's texts and CPU ms a page. Short turns let a slow minute slow all alike."""
    found = readers()
    texts, seconds = {name: [] for name in found}, dict.fromkeys(found, 0)
    for name, read in found.items():
        run(name, read, pages[:3])  # Loads what it needs.
    for start in range(0, len(pages), at_once):
        for name, read in found.items():
            more, took = run(name, read, pages[start : start + at_once])
            texts[name] += more
            seconds[name] += took
    return {name: (texts[name], seconds[name] * 1000 / len(pages)) for name in found}


def compare(arguments):
    corpora = corpus.open_corpus(arguments.data / "corpus")
    pages = corpus.labelled_pages(corpora)[:: arguments.every]
    columns = {}
    for name, (texts, milliseconds) in in_turns(pages).items():
        if name == OURS and arguments.folds:
            models = [
                Model(from_bytes((arguments.folds / f"fold-{fold}.msgpack").read_bytes()))
                for fold in range(corpus.FOLDS)
            ]
            texts = [page.content for page in corpus.read_unseen(pages, models)]
        columns[name] = (
            corpus.scores(corpora, pages, texts) if name != OURS or arguments.folds else {}
        )
        columns[name]["CPU ms a page"] = milliseconds
    for column in columns.values():
        column["CPU time beside ours"] = column["CPU ms a page"] / columns[OURS]["CPU ms a page"]
    print(f"| {len(pages)} pages | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for row in max(columns.values(), key=len):
        cells = [f"{column[row]:.3f}" if row in column else "-" for column in columns.values()]
        print(f"| {row} | {' | '.join(cells)} |")


# Each at scale 1 and 2, to show that the cost grows in step with the page.
HARD_PAGES = {
    "5 MB of paragraphs": lambda n: f"<p>{SENTENCE * 3}<a href=/a>More</a></p>" * (10_500 * n),
    "5 MB in one paragraph": lambda n: "<p>" + SENTENCE * (36_000 * n),
    "5 MB of one-letter paragraphs": lambda n: "<p>a" * (625_000 * n),
    "100,000 siblings": lambda n: "<div>" + "<p>A short line.</p>" * (50_000 * n),
    "100,000 inline siblings": lambda n: "<p>" + "<b>word</b> <a href=/a>link</a>" * (25_000 * n),
    "10,000 nested elements": lambda n: f"<div>{SENTENCE}" * (5_000 * n),
    "10,000 nested lists": lambda n: f"<ul><li>{SENTENCE}" * (5_000 * n),
    "10,000 rows, huge colspan": lambda n: (
        "<table><tr><th>a<th>b" + "<tr><td colspan=999999999 rowspan=65534>1<td>2" * (5_000 * n)
    ),
}


def measure(name, scale):
    html = HARD_PAGES[name](scale).encode()
    extract("<p>Loads the model.")
    started = time.process_time()
    extract(html, "https://example.com/")
    return time.process_time() - started, peak_megabytes()


def hard_pages():
    print("| Page | CPU s at half size | CPU s | Peak MB of the process |\n|---|---|---|---|")
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        for name in HARD_PAGES:
            (half, _), (seconds, peak) = pool.map(measure, [name, name], [1, 2])
            print(f"| {name} | {half:.2f} | {seconds:.2f} | {peak:.0f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="the folder that holds corpus/")
    parser.add_argument("--folds", type=Path, help="the folder of cross-validation models")
    parser.add_argument("--every", type=int, default=1, help="read every n-th page")
    arguments = parser.parse_args()
    if arguments.data:
        compare(arguments)
        print()
    hard_pages()


if __name__ == "__main__":
    main()
