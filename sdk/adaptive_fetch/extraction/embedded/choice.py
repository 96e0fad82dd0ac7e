"""Choose among the things that a nearly empty page carries."""

import html
from collections.abc import Iterator
from typing import Any, NamedTuple

import turbohtml
from turbohtml import Document

from adaptive_fetch.contract.result import Metadata
from adaptive_fetch.extraction.embedded.data import preloaded
from adaptive_fetch.extraction.embedded.markup import as_html, is_prose
from adaptive_fetch.extraction.embedded.records import Record, Wanted, own_record
from adaptive_fetch.extraction.embedded.withheld import data_is_gated, shows_a_wall
from adaptive_fetch.extraction.metadata.json_ld import items
from adaptive_fetch.extraction.notices import find_notices, fold
from adaptive_fetch.extraction.notices.measure import weight

_LEAST = 200  # Less is a notice or a summary.
_LEAST_BESIDE_A_PLEA = 600  # A page can take many words to ask for JavaScript.
_HIDDEN = "[hidden], [style*=none], [style*=hidden], [aria-hidden=true], [width='0'], dialog, aside"
_UNSEEN = f"{_HIDDEN}, :is({_HIDDEN}) *"


class Embedded(NamedTuple):
    html: str
    is_page: bool  # A second page, such as one in <noscript>, with boilerplate of its own.
    is_beside: bool = False  # It adds to what the page shows, and does not stand for that.


def choose(
    document: Document, metadata: Metadata, wanted: Wanted, sentences: list[str], shown: int
) -> Embedded | None:
    title, sources = wanted.title, list(preloaded(document))
    least = max(_LEAST, 2 * shown)
    for fragment, is_page, is_beside in _candidates(document, metadata, wanted, sources):
        tree = turbohtml.parse_fragment(fragment).remove("script, style")
        text = " ".join(tree.text.split())
        if weight(text) < least:
            continue
        # A body that shows how the text begins, and no more, has chosen to withhold the rest.
        teased = any(sentence[:40] in text[:600] for sentence in sentences if sentence != title)
        if teased or any(data_is_gated(source) for source, _ in sources):
            return None
        if shows_a_wall(document, metadata):
            return None
        if is_beside:
            fragment = as_html("\n".join(it for it in sentences if it != title)) + fragment
        if title and tree.select_one("h1") is None and not fragment.startswith("<h1>"):
            fragment = f"<h1>{html.escape(title)}</h1>{fragment}"
        return Embedded(fragment, is_page)
    return None


def _candidates(
    document: Document, metadata: Metadata, wanted: Wanted, sources: list[tuple[str, object]]
) -> list[Embedded]:
    """The best first: markup that was made to be read, then data that keeps its structure."""
    works = [
        Record(
            str(item.get("headline") or item.get("name") or ""), _address(item), body, listed=False
        )
        for item in items(metadata.json_ld)
        if (body := _body_of(item))
    ]
    found = [Embedded(_noscript(document), True), *_in_windows(document)]
    # The page's title may be taken from a work's headline, which would then vouch for itself.
    tab = document.select_one("title")
    stated = metadata.open_graph.get("title") or (tab.text if tab else wanted.title)
    by_tab = wanted._replace(title=stated[:1000])
    for values, marks in (([value for _, value in sources], wanted), (works, by_tab)):
        if record := own_record(values, marks):
            heading = f"<h1>{html.escape(record.title)}</h1>" if record.title else ""
            body = record.html
            found.append(Embedded(heading * ("<h1" not in body) + body, False))
    return [each for each in found if each.html]


def _in_windows(document: Document) -> Iterator[Embedded]:
    """What the page shows in a frame or a field, whose text is not in its tree."""
    for frame in document.select(f"iframe[srcdoc]:not({_UNSEEN})")[:5]:
        yield Embedded(frame.attr("srcdoc") or "", True, is_beside=True)
    for field in document.select(f"textarea[readonly]:not({_UNSEEN}, form *)")[:5]:
        yield Embedded(f"<pre>{html.escape(field.text)}</pre>", False, is_beside=True)


def _address(work: dict[str, Any]) -> str:
    """The address that a JSON-LD work gives as its own."""
    address = work.get("url") or work.get("mainEntityOfPage")
    address = address.get("@id") if isinstance(address, dict) else address
    return address[:2000] if isinstance(address, str) else ""


def _body_of(work: dict[str, Any]) -> str:
    """The text of a JSON-LD article, or of a recipe or other list of steps."""
    if isinstance(body := work.get("articleBody"), str):
        return as_html(body) if is_prose(body) else ""
    parts = list(items(work.get("step") or work.get("recipeInstructions")))
    steps = [step for part in parts for step in (part, *items(part.get("itemListElement")))]
    texts = [text for step in steps if isinstance(text := step.get("text"), str)]
    needs = work.get("recipeIngredient")
    listed = [f"<li>{as_html(str(each))}</li>" for each in needs] if isinstance(needs, list) else []
    opening = f"{as_html(str(work.get('description') or ''))}<ul>{''.join(listed)}</ul>"
    return opening + "".join(map(as_html, texts)) if texts else ""


def _noscript(document: Document) -> str:
    parts = []
    for element in document.select("body noscript:not(noscript *)")[:50]:
        if weight(element.text) < 100:  # Most hold only a picture, and need no second parse.
            continue
        copy = turbohtml.parse_fragment(element.inner_html)
        copy.remove("nav, footer, script, style, link, meta, [role=navigation]")
        copy.remove("header:not(article *, main *)")
        if weight(text := " ".join(copy.stripped_strings)) < 100:
            continue
        topics = {notice.topic for notice in find_notices(fold(text[:_LEAST_BESIDE_A_PLEA]))}
        if len(text) > _LEAST_BESIDE_A_PLEA or not topics & {"script", "challenge", "forbidden"}:
            parts.append(copy.inner_html)
    return "".join(parts)
