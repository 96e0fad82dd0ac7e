"""Title, author and date against the wcxb labels, beside Trafilatura.

A value is right when it has the label's words, whatever their case and punctuation.
"""

import argparse
import re
from pathlib import Path

from tests.benchmarks.corpus import load

FIELDS = ("title", "author", "date")


def adaptive_fetch(body, url):
    from adaptive_fetch import extract

    found = extract(body, url)
    return found.title, found.metadata.author, found.metadata.published


def trafilatura(body, url):
    from trafilatura import extract_metadata, load_html

    found = extract_metadata(load_html(body), url)
    return found.title, found.author, found.date


def words(value):
    return re.findall(r"\w+", (value or "").lower())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds corpus/")
    parser.add_argument("--every", type=int, default=1, help="read only every Nth page")
    arguments = parser.parse_args()
    pages = load(arguments.data, ["wcxb"], arguments.every)
    print(f"{len(pages)} pages. Right where labelled / right over all pages, absence included")
    print(f"{'':16}" + "".join(f"{field:>16}" for field in FIELDS))
    for reader in (adaptive_fetch, trafilatura):
        found = [reader(page.body, page.label["url"]) for page in pages]
        cells = []
        for column, field in enumerate(FIELDS):
            pairs = [
                (words(values[column]), words(page.label.get(field)))
                for values, page in zip(found, pages, strict=True)
            ]
            labelled = [got == want for got, want in pairs if want]
            overall = sum(got == want for got, want in pairs) / len(pairs)
            cells.append(f"{sum(labelled) / len(labelled):.3f} / {overall:.3f}")
        print(f"{reader.__name__:16}" + "".join(f"{cell:>16}" for cell in cells))


if __name__ == "__main__":
    main()
