"""A page as only its title and description, for `metadata_only` or for a page with no more."""

from msgspec import structs

from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.judge import Judgement
from adaptive_fetch.ladder.candidate import Candidate


def reduced_to_metadata(candidate: Candidate, format: Format) -> Candidate:
    """A wall stays a wall. A shell will do if it describes itself, which spares a render."""
    page = candidate.page
    description = page.metadata.description
    described = description or page.metadata.open_graph or page.metadata.json_ld
    if not (candidate.ok or (described and candidate.reason in ("script_shell", "empty"))):
        return candidate
    title = page.title or ""
    if format == "markdown":
        from adaptive_fetch.extraction.html import escape  # No request need wait for the parser.

        title, description = title and f"# {escape(title)}", escape(description)
    content = "\n\n".join(filter(None, (title, description)))
    judgement = Judgement(
        "metadata_only" if content or described else "empty",
        "" if content or described else "it has no metadata",
        score=0.5 if content else 0.0,
        evidence=candidate.judgement.evidence,
        complete=True,
    )
    return structs.replace(
        candidate,
        source="metadata" if candidate.source == "fetch" else candidate.source,
        page=structs.replace(page, content=content),
        judgement=judgement,
    )
