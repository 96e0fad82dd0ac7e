"""The judge on saved pages: walls that pass, real pages that are refused, and contentScore."""

import argparse
import statistics
from collections import Counter, defaultdict
from pathlib import Path
from unittest import mock

from tests.benchmarks.corpus import corpora, load, walls
from tests.benchmarks.reading import LOOPBACK
from tests.benchmarks.serving import serve

from adaptive_fetch import SyncFetcher
from adaptive_fetch.extraction import notices
from adaptive_fetch.extraction.html import read_html
from adaptive_fetch.judge import judge, signatures

URL = "https://example.com/some/page"
RIGHT = {
    "challenge": {"challenge"},
    "blocked": {"forbidden", "rate_limited", "legal"},
    "auth_required": {"login"},
    "paywall": {"paywall"},
    "consent": {"consent"},
    "not_found": {"not_found"},
    "error_page": {"server_error", "parked"},
    "parked": {"parked"},
    "shell": {"script_shell"},
}


def judged(page, url, status=200, headers=()):
    return judge(page, url=url, requested_url=url, status=status, headers=dict(headers))


def confusion(title, outcomes):
    rows = defaultdict(Counter)
    for wall, found in outcomes:
        rows[wall.label["kind"]][found.reason] += 1
    passed = [wall.label["file"] for wall, found in outcomes if found.ok]
    right = sum(found.reason in RIGHT[wall.label["kind"]] for wall, found in outcomes)
    print(f"\n{title}: {len(passed)} of {len(outcomes)} passed as ok, {right} of the right kind")
    for kind, counts in rows.items():
        print(f"  {kind:14}", ", ".join(f"{reason} {n}" for reason, n in counts.most_common()))
    for name in passed:
        print("  passed:", name)


def judge_walls(data):
    pages = [(wall, read_html(wall.body, url=URL, charset="utf-8")) for wall in walls(data)]
    confusion(
        "Walls with their status and headers",
        [(wall, judged(page, URL, wall.status, wall.headers)) for wall, page in pages],
    )
    confusion("Walls served with 200", [(wall, judged(page, URL)) for wall, page in pages])
    unseen = list(as_if_unseen(pages))
    confusion("Each vendor or site left out, with its status", [each[:2] for each in unseen])
    confusion("Each vendor or site left out, served with 200", [each[::2] for each in unseen])


def as_if_unseen(pages):
    """Judge each wall without what could have been learnt only from its own vendor or site.

    That is every signature, and each phrase that occurs in no other vendor's or site's wall.
    It errs on the harsh side, as it also takes away phrases that are common knowledge, and on the
    kind side, as the vocabulary of single words stays whole.
    """
    read_phrases, sources = notices.read_phrases, defaultdict(set)
    texts = [(source_of(wall), notices.fold(all_text(page.facts))) for wall, page in pages]
    for phrase in read_phrases():
        sources[phrase.topic, *phrase.tokens] |= {s for s, t in texts if phrase.pattern.search(t)}
    for wall, _ in pages:
        own = {source_of(wall)}

        def others(*args, left_out=own, **kwargs):
            phrases = read_phrases(*args, **kwargs)
            return [each for each in phrases if sources[each.topic, *each.tokens] != left_out]

        with (
            mock.patch.object(notices, "read_phrases", others),
            mock.patch.multiple(signatures, PRODUCTS=(), _BY_HEADER=()),
        ):
            notices._index.cache_clear()
            page = read_html(wall.body, url=URL, charset="utf-8")
            yield wall, judged(page, URL, wall.status, wall.headers), judged(page, URL)
    notices._index.cache_clear()


def source_of(wall):
    return wall.label["vendor"] or wall.label["file"].split("-")[1]


def all_text(facts):
    parts = (facts.title, *facts.headings, facts.text, facts.aside, facts.noscript, facts.buttons)
    return "\n".join((*parts, facts.gate or ""))


def judge_real_pages(data, every):
    found, pairs = [], []
    for saved in load(data, every=every):
        url = saved.label.get("url") or URL
        judgement = judged(read_html(saved.body, url=url), url)
        if len(saved.label.get("text", " " * 500)) >= 500:
            found.append((saved, judgement))
        if saved.label["set"] == "wcxb" and judgement.ok:
            text = read_html(saved.body, url=url, format="text").content
            pairs.append((judgement.score, corpora(data).word_f1([(text, saved.label)])))

    refused = [(saved, judgement) for saved, judgement in found if not judgement.ok]
    weak = sum(judgement.verdict != "strong_ok" for _, judgement in found)
    print(f"\nReal pages (with 500 labelled characters, where text is labelled): {len(found)}")
    print(f"  refused {len(refused) / len(found):.2%}, not strong_ok {weak / len(found):.2%}")
    for saved, judgement in refused:
        print(f"  {saved.path[:26]:26} {judgement.reason:13} {saved.label.get('url', '')[:70]}")

    fetch_real_pages([saved for saved, _ in found])

    scores, real = zip(*pairs, strict=True)
    print(f"\ncontentScore against F1 on {len(pairs)} wcxb pages, which the model was trained on")
    error = statistics.fmean(abs(score - f1) for score, f1 in pairs)
    print(f"  correlation {statistics.correlation(scores, real):.2f}, mean error {error:.3f}")
    for low, high in ((0, 0.4), (0.4, 0.6), (0.6, 0.8), (0.8, 0.9), (0.9, 1.01)):
        if band := [(score, f1) for score, f1 in pairs if low <= score < high]:
            score, f1 = map(statistics.fmean, zip(*band, strict=True))
            print(f"  from {low:.1f}: {len(band):5} pages, mean score {score:.2f}, F1 {f1:.2f}")


def fetch_real_pages(pages):
    """The same through the ladder, which has a size limit and falls back on a description."""
    with serve(pages) as [origin], SyncFetcher(**LOOPBACK) as fetcher:
        results = fetcher.fetch_all(origin + page.path for page in pages)
    refused = statistics.fmean(not result.ok for result in results)
    weak = statistics.fmean(result.verdict != "strong_ok" for result in results)
    described = sum(result.source == "metadata" for result in results)
    print(f"Through a Fetcher: refused {refused:.2%}, not strong_ok {weak:.2%}")
    print(f"  {described} are ok with only their description")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds corpus/ and walls/")
    parser.add_argument("--every", type=int, default=1, help="read only every Nth real page")
    arguments = parser.parse_args()
    judge_walls(arguments.data)
    judge_real_pages(arguments.data, arguments.every)


if __name__ == "__main__":
    main()
