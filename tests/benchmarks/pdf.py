"""PDF reading beside pypdf: pages a second, and how much of the text comes out intact.

The folder holds Debian's documentation packages, each unpacked into a folder of its own:

    apt-get download bash-doc debian-faq debian-policy debian-reference-de debian-reference-en \\
        developers-reference gnuplot-doc r-doc-pdf
    for deb in *.deb; do dpkg-deb -x "$deb" "${deb%%_*}"; done

Most of them ship the same manuals as HTML. "Intact" is the share of the runs of eight words in
those paragraphs that the PDF's text has too, so a header, a hyphen or a lost space costs runs.
Any other folder of PDFs gives the speed alone.
"""

import argparse
import gzip
import io
import logging
import re
import time
import unicodedata
from pathlib import Path

import pypdf
import turbohtml

from adaptive_fetch.extraction.documents.pdf import read_pdf

RUN = 8


def ours(body):
    return read_pdf(body, "markdown").content


def theirs(body):
    """What LangChain's PyPDFLoader does."""
    return "\n".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(body)).pages)


def runs(text):
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower())
    return {hash(run) for run in zip(*(words[n:] for n in range(RUN)), strict=False)}


def files(folder, *patterns):
    found = [path for pattern in patterns for path in folder.rglob(pattern)]
    return sorted(path for path in found if path.is_file() and not path.is_symlink())


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--most-pages", type=int, default=500, help="skip longer documents")
    args = parser.parse_args()
    logging.getLogger("pypdf").setLevel(logging.ERROR)
    groups = {}
    for path in files(args.folder, "*.pdf", "*.pdf.gz"):
        first = args.folder / path.relative_to(args.folder).parts[0]
        groups.setdefault(first if first.is_dir() else args.folder, []).append(path)

    print(f"{'':24}{'pages':>7}{'ours/s':>8}{'pypdf/s':>8}{'ratio':>7}{'intact':>8}{'pypdf':>7}")
    all_pages, all_seconds = 0, {ours: 0.0, theirs: 0.0}
    for group, paths in groups.items():
        pages, seconds, found = 0, {ours: 0.0, theirs: 0.0}, {ours: set(), theirs: set()}
        for path in paths:
            body = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            count = len(pypdf.PdfReader(io.BytesIO(body)).pages)
            if count > args.most_pages:
                continue
            pages += count
            for read in (ours, theirs):
                started = time.perf_counter()
                text = read(body)
                seconds[read] += time.perf_counter() - started
                found[read] |= runs(text)
        if not pages:
            continue
        wanted = set()
        for path in files(group, "*.html"):
            for paragraph in turbohtml.parse(path.read_bytes(), detect_encoding=True).select("p"):
                wanted |= runs(paragraph.text)
        intact = [f"{len(wanted & found[read]) / len(wanted):.3f}" for read in found if wanted]
        report(group.name, pages, seconds, intact)
        all_pages += pages
        all_seconds = {read: all_seconds[read] + seconds[read] for read in seconds}
    if all_pages:
        report("all", all_pages, all_seconds, [])


def report(name, pages, seconds, intact):
    speeds = "".join(f"{pages / each:8.0f}" for each in seconds.values())
    ratio = seconds[theirs] / seconds[ours]
    print(f"{name:24}{pages:7}{speeds}{ratio:7.1f} " + "".join(f"{each:>7}" for each in intact))


if __name__ == "__main__":
    main()
