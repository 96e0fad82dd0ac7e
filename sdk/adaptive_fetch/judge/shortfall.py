"""A page that shows less than it speaks of: an excerpt, a teaser without a notice, or a shell.

Its data is only compared. What a site withholds is never read out of it.
"""

from adaptive_fetch.extraction.metadata.json_ld import Item, items, texts_of
from adaptive_fetch.extraction.notices.measure import plain, weight
from adaptive_fetch.judge.reading import Reading
from adaptive_fetch.judge.teasers import hinted_gate

_BODIES = ("articleBody", "recipeInstructions")
_LEAST_STATED = 600  # By weight.
_SAMPLES, _SAMPLE = 40, 14  # So many runs of so many characters.
_LEAST_SHOWN = 0.45
_CUT = ("…", "...", "…]", "...]", ":")
_HALF_A_WORD, _LONGEST_EXCERPT = 3, 700  # Characters.


def falls_short(reading: Reading) -> bool:
    works = list(items(reading.page.metadata.json_ld))
    return (
        _breaks_off(reading, works)
        or _lacks_the_stated_text(reading, works)
        or _is_an_excerpt(reading)
        or hinted_gate(reading, least_cues=1) is not None
    )


def _is_an_excerpt(reading: Reading) -> bool:
    """A paragraph or two, and one link to the full article."""
    if not reading.short or reading.size > _LONGEST_EXCERPT:
        return False
    return sum(notice.topic == "offer.rest" for notice in reading.notices) == 1


def _breaks_off(reading: Reading, works: list[Item]) -> bool:
    """Whole articles are declared as paid too, and some sites count letters as words."""
    if not reading.page.content.endswith(_CUT):
        return False
    counts = (str(work.get("wordCount"))[:9] for work in works)
    most = max((int(count) for count in counts if count.isdecimal()), default=0)
    return (reading.facts.declared_paid and reading.short) or reading.size < _HALF_A_WORD * most


def _lacks_the_stated_text(reading: Reading, works: list[Item]) -> bool:
    bodies = [work[key] for work in works for key in _BODIES if key in work]
    if len(bodies) != 1:  # A list of stories shows the start of each.
        return False
    stated = " ".join(texts_of(bodies[0]))
    if weight(stated) < max(_LEAST_STATED, reading.size):
        return False
    shown = plain(reading.page.content).replace("\n", " ").replace("  ", " ")
    starts = range(0, len(stated) - _SAMPLE, len(stated) // _SAMPLES)
    return sum(stated[at : at + _SAMPLE] in shown for at in starts) < _LEAST_SHOWN * len(starts)
