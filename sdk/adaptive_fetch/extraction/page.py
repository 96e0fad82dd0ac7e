"""What extraction hands on: the same shape for HTML, a PDF, a feed or an API's answer."""

from typing import Literal, Self

from msgspec import Struct, structs

from adaptive_fetch.contract.result import Metadata
from adaptive_fetch.extraction.facts import Facts

Kind = Literal["html", "markdown", "text", "json", "xml", "csv", "feed", "pdf", "api"]


class Page(Struct, frozen=True, kw_only=True):
    """A document's content as Markdown or text. No string in it holds a control character."""

    content: str = ""
    title: str | None = None
    metadata: Metadata = Metadata()
    kind: Kind = "html"
    # The F1 that the choice of main content expects of itself; 1 where nothing was chosen.
    confidence: float = 1.0
    # The choice has no headline, or a skeleton below it, so it may be only the site's template.
    adrift: bool = False
    # The short lines at which the opening paragraphs break off. One may be a teaser's gate.
    # Each is True where it stands in a box of its own, and so is no sentence of the story.
    below_lead: dict[str, bool] = {}
    # Whether the selector found an element; None without a selector.
    selector_matched: bool | None = None
    # Part of the document is known to be missing, and `warnings` says which.
    partial: bool = False
    warnings: tuple[str, ...] = ()
    # What the judge and the ladder need to know of an HTML page besides its content.
    facts: Facts | None = None

    def warned(self, *warnings: str, partial: bool = False) -> Self:
        warnings = (*self.warnings, *warnings)
        return structs.replace(self, warnings=warnings, partial=self.partial or partial)
