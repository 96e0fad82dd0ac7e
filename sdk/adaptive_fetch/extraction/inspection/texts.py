"""The parts of a page's text that the judge reads. Most of these prune the tree."""

import re
from collections import Counter
from itertools import islice, pairwise

from turbohtml import Element, Node, PlainText

from adaptive_fetch.extraction.facts import MOST_READ
from adaptive_fetch.extraction.notices.measure import lines_of

UNDISPLAYED = "[hidden], [style*='display:none']"
_HIDDEN = (
    f"{UNDISPLAYED}, [style*='display: none'], [style*='visibility:hidden'],"
    " [style*='visibility: hidden'], .hidden:not([class*=':']), .d-none:not([class*='d-md'],"
    " [class*='d-lg']), .hide, [class*=sr-only], .visually-hidden, dialog:not([open]), template"
)
_NAVIGATION = "nav, footer, [role=navigation], [role=contentinfo], #footer, .footer, #nav, .navbar"
_HEADER = "header, [role=banner], #header"
_BESIDE = (
    "aside, dialog, [role=dialog], [role=alertdialog], [aria-modal=true], [class*=modal], #sidebar,"
    " .sidebar, [id*=cookie i], [class*=cookie i], [id*=consent i], [class*=consent i], [id*=gdpr]"
)
_AWAY = "a[href]:not([href*='#'])"
_LINKED_HEADINGS = f":is(h2, h3, h4, h5) > {_AWAY}, {_AWAY} :is(h2, h3, h4, h5)"
_MOST_TEASER = 700
_COMPACT = PlainText(layout="strict", bullet="")


def shown(element: Element) -> str:
    # As a table, the text would have its cells joined and padded.
    for part in element.select("table"):
        part.tag = "div"
    return element.to_text(_COMPACT)


def drop_unseen(body: Element) -> None:
    body.remove(f"script, style, noscript, svg, select, {_HIDDEN}")
    for own_line in body.select("td, th, label, center, form, legend"):
        own_line.tag = "div"
    for button in body.select("button")[:200]:
        button.wrap(Element("div"))


def headings(root: Node) -> tuple[str, ...]:
    for rank in ("h1", "h2", "h3"):
        found = [
            each for each in root.select(rank)[:6] if not each.closest("noscript, nav, footer")
        ]
        if texts := [text for each in found if (text := " ".join(shown(each)[:300].split()))]:
            return tuple(texts[:3])
    return ()


def has_samples(main: Element) -> bool:
    """A server's own message comes in a bare <pre>, and a wall's reference as "Name: value"."""
    blocks = main.select("pre > code, pre[class*=code], [class*=highlight] pre")[:10]
    if any(re.match(r"\s*[^\s:]+ [^\s:]+(?!\S)", each.text[:200]) for each in blocks):
        return True
    return bool(main.select_one("p > code") and main.select_one("tr + tr"))


def of_gates(gates: list[Element]) -> str | None:
    apart = f"{_HIDDEN}, nav, footer, header, noscript"
    visible = [gate.remove(UNDISPLAYED) for gate in gates if not gate.closest(apart)]
    if not visible:
        return None
    # A long one is the paid text itself, which was delivered.
    return "\n".join(text for gate in visible[:6] if len(text := shown(gate)) < 2500)


def take_margins(body: Element) -> str:
    """Remove what surrounds the page's own text, and return the dialogs and side boxes."""
    # A tag that was never closed holds the rest of the page.
    for margin in body.select(f"{_NAVIGATION}, {_HEADER}")[:200]:
        titles = margin.matches(_HEADER) and margin.closest("main, article")
        holds = "main, h1" if len(margin.select("article")) > 1 else "main, article"
        if not titles and not margin.select_one(holds):
            margin.extract()
    taken = []
    for box in body.select(_BESIDE)[:40]:
        # A wrapper may be named for the banner that is open over it.
        holds = "main, h1" if len(box.select("article")) > 1 else "main, article, h1"
        if not box.select_one(holds) and not box.matches("main, article, h1, p, a"):
            taken.append(shown(box.extract())[:2000])
    return "\n".join(taken)[:4000]


def main_part(body: Element) -> Element:
    """The <main> that holds the page's heading and some text, if there is one; else the body."""
    mains = body.select("main")
    heading = mains[0].select_one("h1") if len(mains) == 1 else None
    return mains[0] if heading and len(mains[0].text.strip()) > len(heading.text) + 10 else body


def linked_headings(root: Node) -> list[Element]:
    return [each for each in root.select(_LINKED_HEADINGS)[:100] if each.text.strip()]


def drop_teasers(body: Element) -> int:
    """Remove and count the summaries of other pages, which make a wall look full."""
    lineages = [
        [each for each in islice(heading.ancestors, 5) if isinstance(each, Element)]
        for heading in linked_headings(body)
    ]
    shared = Counter(each for lineage in lineages for each in lineage)
    teasers = [
        box
        for lineage in lineages
        for box, parent in pairwise(lineage)
        if shared[box] == 1 < shared[parent]  # The largest box around just one of the headings.
        if not box.select_one("h1") and len(" ".join(box.text.split())) < _MOST_TEASER
    ]
    return len([box.extract() for box in teasers]) if len(teasers) > 2 else 0


def drop_cards(body: Element, content: str) -> None:
    """Remove the links that hold the summary of another page, unless they are the content."""
    for card in body.select(f"{_AWAY}:has(> div)")[:100]:
        summary = max(card.stripped_strings, key=len, default="")
        if 60 < len(summary) < _MOST_TEASER and summary[:20] not in content:
            card.extract()


def prose(body: Element) -> str:
    body.remove("a[href], button, h1, textarea")
    return "\n".join(lines_of(shown(body)))


def from_heading(text: str, headings: tuple[str, ...]) -> str:
    """As much of the text as the judge reads, past any long menu that is not marked as one."""
    start = text.find(f"\n{headings[0][:30]}") if headings and len(text) > MOST_READ else 0
    return text[max(start, 0) :][:MOST_READ]
