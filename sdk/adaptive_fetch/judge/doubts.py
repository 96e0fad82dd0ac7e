"""Signs that a page which speaks of a wall is an article, a manual or a report."""

import re

from adaptive_fetch.extraction.notices.measure import weight
from adaptive_fetch.extraction.notices.vocabulary import concepts_in
from adaptive_fetch.judge.reading import Reading

SURE = {"headline", "wording", "template", "redirect", "captcha", "retry", "password_field"}
# A wall sets the visitor's address or the request's id as code.
_VISITOR = r"(?i)\b\d{1,3}(?:\.\d{1,3}){3}\b|[0-9a-f]{8}[-0-9a-f]{8}|\b[0-9a-f]{4}:[0-9a-f]{0,4}:"
_TALK = {"wording", "advice"}

Signs = dict[str, int]


def doubt(reading: Reading, signs: Signs) -> int:
    """Points for the page being an article."""
    addressed = signs.keys() & {"wording", "gist", "waiting", "captcha"} or (
        signs.get("headline") == 3 and signs.get("advice", 0) > 1
    )
    return (
        4 * reading.is_about
        + 6 * _is_a_ticket(reading)
        + 2 * (reading.is_essay and not addressed)
        + (reading.facts.article and (reading.is_essay or reading.unexplained > 0))
        + (reading.unexplained >= 2 and "gist" not in signs)
        # Over many paragraphs, the everyday words of walls add up by chance.
        + 3 * (reading.unexplained >= 4 and not signs.keys() & {*SURE, "status"})
        + 2 * (signs.keys() <= _TALK and _is_documented(reading))
    )


def is_a_manual(reading: Reading, signs: Signs) -> bool:
    """Whether the page shows code to type, or a table of values beside some."""
    facts, content = reading.facts, reading.page.content
    if not facts.headings or facts.password or facts.captcha or facts.noindex:
        return False
    is_blunt = signs.keys() >= {"headline", "wording", "advice"}
    return facts.samples and not is_blunt and not re.search(_VISITOR, content[:5000])


def trouble_is_over(reading: Reading) -> bool:
    """As under "Maintenance completed", but not "The request could not be completed"."""
    heading = "".join(reading.facts.headings[:1])
    said = concepts_in(heading, ("over", "server_error", "not", "sorry", "remedy", "you"))
    return said.keys() == {"over", "server_error"} and weight(heading) < 40


def _is_a_ticket(reading: Reading) -> bool:
    """A report of a fault has its number, writer and date, and often the error for a title."""
    facts = reading.facts
    numbered = re.search(r"^#\d{1,7}\b|\s#\d{1,7}$", "".join(facts.headings[:1]))
    return bool(numbered and facts.article and facts.dated)


def _is_documented(reading: Reading) -> bool:
    """Whether the page has a title of its own within a site, or code, and opens at leisure."""
    facts = reading.facts
    is_story = facts.article or facts.in_article
    named = reading.is_titled and (is_story or facts.title != facts.headings[0])
    return named and len("".join(reading.lines[reading.first_paragraph :][:1])) > 60
