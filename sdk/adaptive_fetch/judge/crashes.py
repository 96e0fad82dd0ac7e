"""An application that ran, and shows its own failure where the content belongs."""

import re

from adaptive_fetch.extraction.notices.measure import plain, prose_weight, weight
from adaptive_fetch.judge.judgement import Judgement
from adaptive_fetch.judge.reading import Reading

# What JavaScript prints for a value that never came. Real tables hold NaN too.
_MISSING_VALUE = r"(?<![\w`])(?:undefined|Invalid Date|object Object)(?!\w)"
_STACK_LINE = r"\bat [^\n]{0,200}?(https?://[^/\s]{1,260}/)\S{1,300}:\d+:\d+"
_LEAST_SHARE = 0.3  # Of the content.
_MOST_SAID = 300
_A_REPORT = 30  # An article with a sentence of its own may be about such a failure.


def crash(reading: Reading) -> Judgement | None:
    if not reading.short or reading.page.kind != "html":
        return None
    if reading.facts.in_article and prose_weight(reading.facts.prose or "") > _A_REPORT:
        return None
    if _shows_own_stack(reading):
        return Judgement("server_error", "its script failed", evidence=("crash:stack_trace",))
    if _shows_missing_values(reading):
        return Judgement("empty", "its data never came", evidence=("crash:missing_values",))
    return None


def _shows_own_stack(reading: Reading) -> bool:
    """A stack trace through a script of the page's own origin, and little besides."""
    if not any(map(reading.url.startswith, re.findall(_STACK_LINE, reading.facts.text))):
        return False
    said = "\n".join(line for line in reading.lines if not re.search(r":\d+:\d+|^at ", line))
    return prose_weight(said) < _MOST_SAID


def _shows_missing_values(reading: Reading) -> bool:
    if reading.size >= _MOST_SAID or reading.page.selector_matched is not None:
        return False
    text = " ".join(plain(reading.page.content).split())
    missing = sum(map(len, re.findall(_MISSING_VALUE, text)))
    return missing > _LEAST_SHARE * weight(text)
