"""Shells, notices and gates inside the templates of real sites, all served with 200.

The corpus holds pages that had content. Here a model-written text takes that content's place.
"""

import argparse
import re
from collections import Counter, defaultdict

import turbohtml
from tests.benchmarks.corpus import load

from adaptive_fetch.extraction.html import read_html
from adaptive_fetch.judge import judge

URL, SLOT = "https://example.com/news/some-story", "@slot@"
APP = '<script src="/assets/app.3f9c.js"></script>'
FILLINGS = {
    "An empty element": "<div></div>",
    "A loading sign": '<div class="spinner">Loading...</div>',
    "A headline over a skeleton": '<h1>The outlook</h1><div class="skeleton"></div>',
    "Not found": "<h1>We couldn't find that page</h1><p>The link may be broken.</p>",
    "A login": '<h1>Sign in</h1><form><input type="email"><input type="password"></form>',
    "A real page of two sentences": "<h1>Opening hours</h1><p>The mill is open from ten until four "
    "on Saturdays and Sundays. Entry is free for children.</p>",
}
GATES = {
    "Two paragraphs and a paywall": "<h3>This post is for paid subscribers</h3>",
    "Two paragraphs and a registration": "<h3>Create a free account to read the full story</h3>",
    "Two paragraphs alone": "",
}


def emptied(page):
    """The page with a slot for its <main>, and without the data that describes its content."""
    tree = turbohtml.parse(page.body, detect_encoding=True)
    if not (heading := tree.select_one("main h1")) or not tree.select_one("html[lang^=en]"):
        return None
    heading.closest("main").text = SLOT
    tree.remove("title, script:not([src]), meta[name], meta[property], link:not([rel=stylesheet])")
    return tree.html.replace("</body>", f"{APP}</body>")


def cut(page):
    """A long article with a slot in place of all but its first two paragraphs."""
    text = " ".join(page.label.get("text", "").split())
    tree = turbohtml.parse(page.body, detect_encoding=True)
    said = ((each, " ".join(each.text.split())) for each in tree.select("p"))
    paragraphs = [each for each, words in said if len(words) > 100 and words[:60] in text]
    if len(paragraphs) < 8 or paragraphs[1].parent != paragraphs[-2].parent:
        return None
    for node in list(paragraphs[1].next_siblings):
        node.extract()
    paragraphs[1].parent.append(turbohtml.Element("div", {}, [turbohtml.Text(SLOT)]))
    return tree.html


def variants(page):
    if html := emptied(page):
        unmarked = html.replace("<main", "<div").replace("</main", "</div")
        for name, filling in FILLINGS.items():
            if heading := re.search("<h1>(.*)</h1>", filling):
                filling += f"<title>{heading[1]} | The site</title>"
            yield name, html.replace(SLOT, filling)
            yield f"{name}, no <main>", unmarked.replace('role="main"', "").replace(SLOT, filling)
    if html := cut(page):
        yield from ((name, html.replace(SLOT, gate)) for name, gate in GATES.items())


def run(data):
    verdicts = defaultdict(Counter)
    for page in load(data, ["wcxb"]):
        for name, html in variants(page):
            read = read_html(html, url=URL)
            verdicts[name][
                judge(read, url=URL, requested_url=URL, status=200, headers={}).verdict
            ] += 1
    print("| In the template | Pages | strong_ok | weak_ok |\n|---|---|---|---|")
    for name, counts in verdicts.items():
        shares = (f"{counts[each] / counts.total():.1%}" for each in ("strong_ok", "weak_ok"))
        print(f"| {name} | {counts.total()} | {' | '.join(shares)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="the folder that holds corpus/")
    run(**vars(parser.parse_args()))
