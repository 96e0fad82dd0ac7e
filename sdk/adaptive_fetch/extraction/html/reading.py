"""One parse and one walk, from a page's bytes to its Page."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import turbohtml
from msgspec.structs import replace
from turbohtml import Document, Node

from adaptive_fetch.contract.result import Metadata
from adaptive_fetch.contract.text import printable
from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.extraction.embedded import embedded_html, restore_streamed
from adaptive_fetch.extraction.html.blocks import MENU, Outline
from adaptive_fetch.extraction.html.comments import name_comments
from adaptive_fetch.extraction.html.lead import lines_below_lead
from adaptive_fetch.extraction.html.parsing import parse
from adaptive_fetch.extraction.html.selection import roots_of
from adaptive_fetch.extraction.html.templates import suspect
from adaptive_fetch.extraction.html.walk import walk
from adaptive_fetch.extraction.html.writing import write
from adaptive_fetch.extraction.metadata import read_metadata
from adaptive_fetch.extraction.metadata.statements import base_url
from adaptive_fetch.extraction.page import Page

if TYPE_CHECKING:
    from adaptive_fetch.extraction.html.model import Model

EMBEDDED_CONFIDENCE = 0.8
_NEARLY_EMPTY = 300  # Characters outside links.


def read_document(
    document: Document,
    url: str | None,
    format: Format,
    *,
    whole_page: bool = False,
    selector: str | None = None,
    model: "Model | None" = None,
) -> Page:
    """All of a Page but its facts. Cross-validation passes a `model` of its own."""
    url = url and printable(url)
    restore_streamed(document)
    title, metadata = read_metadata(document, url)
    base = base_url(document, url)
    if selector is not None:
        matches = document.select(selector)
        content = _write_all(document, roots_of(matches, document), format, base)
        return Page(content=content, title=title, metadata=metadata, selector_matched=bool(matches))

    def read(tree: Document) -> Page:
        outline = walk(tree, tree) if whole_page else outline_to_choose_from(tree)
        chosen, confidence, adrift = outline.blocks, 1.0, False
        if not whole_page and any(block.text for block in chosen):
            # These load numpy.
            from adaptive_fetch.extraction.html.choice import choose
            from adaptive_fetch.extraction.html.model import About, shipped_model

            scorer = model or shipped_model()
            chances = scorer.chances(outline, About(*about(title, metadata, url)))
            chosen, expected = choose(
                outline, chances, title, metadata.json_ld, illustrated=format == "markdown"
            )
            confidence = scorer.confidence(expected)
            suspicion = suspect(tree, outline, chosen, title or "", confidence)
            if suspicion.mains:
                content = _write_all(tree, roots_of(suspicion.mains, tree), format, base)
                return Page(content=content, confidence=confidence)
            adrift = suspicion.adrift
        content = write(outline.blocks, chosen, format, base)
        below = lines_below_lead(outline, chosen)
        return Page(content=content, confidence=confidence, adrift=adrift, below_lead=below)

    page = read(document)
    if embedded := embedded_html(document, metadata, url=url, title=title, content=page.content):
        content = read(parse(embedded.html)).content if embedded.is_page else ""
        content = content or convert(embedded.html, url=base, format=format)
        page = Page(content=content, confidence=EMBEDDED_CONFIDENCE)
    return replace(page, title=title, metadata=metadata)


def outline_to_choose_from(document: Document) -> Outline:
    outline = walk(document, document, fold_menus=True)
    if not any(block.text for block in outline.blocks) and outline.blocks:
        return walk(document, document)  # The menus are all that the page has.
    if _folded_the_content(outline, document):
        outline = walk(document, document)
    name_comments(outline)
    return outline


def _folded_the_content(outline: Outline, document: Document) -> bool:
    """Whether a page's prose is in what passed for a menu, such as a layout of class `sidebar`."""
    shown = 0
    for block in outline.blocks:
        shown += len(block.text) - block.linked
        if shown > _NEARLY_EMPTY:
            return False
    if document.select_one("main p, article p") is not None:
        return False
    folded = (block.frame.element for block in outline.blocks if block.tag == MENU and block.frame)
    return any(
        sum(len(paragraph.text.strip()) for paragraph in menu.select("p")) > 2 * shown
        for menu in folded
        if menu.tag in ("div", "section", "aside") and not menu.matches("[class*=footer], [role]")
    )


def convert(
    fragment: str, *, url: str | None = None, format: Format = "markdown", skip: str = ""
) -> str:
    """All of an HTML fragment, such as a comment or a feed's entry, but for `skip`, a selector."""
    tree = turbohtml.parse_fragment(fragment, positions=False)
    if skip:
        tree.remove(skip)
    return _write_all(tree, tree, format, url)


def _write_all(tree: Node, roots: Iterable[Node], format: Format, base: str | None) -> str:
    blocks = walk(tree, roots).blocks
    return write(blocks, blocks, format, base)


def about(title: str | None, metadata: Metadata, url: str | None) -> tuple[str, str, str]:
    """The title, the description, and words that hint at the kind of page."""
    types = [metadata.open_graph.get("type", "")]
    for item in metadata.json_ld[:8]:
        nodes = item.get("@graph", [item]) if isinstance(item, dict) else item
        if isinstance(nodes, list):
            types += [str(node.get("@type", "")) for node in nodes[:8] if isinstance(node, dict)]
    # The first letter sets each word apart from the same word in a class.
    kind = [f"t{name.lower()}" for name in dict.fromkeys(types) if name]
    path = (url or metadata.canonical_url or "").partition("?")[0].lower().split("/")[3:-1]
    kind += [f"u{segment}" for segment in path[:3] if segment.isalpha()]
    kind += ["dated"] * bool(metadata.published) + ["authored"] * bool(metadata.author)
    return title or "", metadata.description[:400], " ".join(kind)
