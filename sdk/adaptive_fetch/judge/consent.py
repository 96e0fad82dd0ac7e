"""A page that asks for consent, or for the visitor's age, and holds nothing else."""

from adaptive_fetch.extraction.notices.measure import lines_of, plain, weight
from adaptive_fetch.extraction.notices.vocabulary import concepts_in
from adaptive_fetch.judge.judgement import Judgement
from adaptive_fetch.judge.reading import Reading, topics_in

_FEW_LINKS = 30  # A page with more is a site's own, under a banner.


def consent(reading: Reading, landed: str | None) -> Judgement | None:
    if not reading.short or "policy" in reading.headlines:
        return None
    if not reading.is_about and _asks_only_for_consent(reading, landed == "consent"):
        return Judgement("consent", evidence=("consent:wording",))
    if _sounds_like_a_question(reading):
        return Judgement("consent", evidence=("consent:gist",))
    return None


def _is_busy(reading: Reading) -> bool:
    """Whether there is, or soon will be, a page under the request."""
    facts = reading.facts
    filled = facts.links > _FEW_LINKS or facts.teasers > 0
    return filled or facts.empty_mount or reading.has_placeholder


def _sounds_like_a_question(reading: Reading) -> bool:
    """Whether all of the text is about tracking or age, in any wording, and ends in a choice."""
    facts = reading.facts
    if facts.article or _is_busy(reading) or (reading.is_about and reading.is_titled):
        return False
    sentences = [line for line in reading.lines if weight(line) > 45 or line[-1] in ".。"]
    labels = [line for line in (*reading.lines, facts.buttons) if line not in sentences]
    answers = concepts_in("\n".join(labels), ("accept",)).get("accept", ())
    if not sentences or len(answers) < (1 if facts.buttons else 2):
        return False
    for subject in ("consent", "age"):
        on_topic = [line for line in sentences if concepts_in(line, (subject,))]
        words = concepts_in("\n".join(reading.lines), (subject,)).get(subject, ())
        size, total = sum(map(weight, on_topic)), sum(map(weight, sentences))
        opens = subject in concepts_in("\n".join(reading.message[:3]), (subject,))
        if len(words) > 1 and opens and size >= total * (0.5 if total > 600 else 1):
            return True
    return False


def _is_a_banner(text: str) -> bool:
    said = concepts_in(text, ("consent", "accept"))
    in_any_words = "accept" in said and len(said.get("consent", ())) > 2
    return in_any_words or topics_in(text) >= {"consent", "accept"}


def _has_a_note(reading: Reading) -> bool:
    """Whether the little that stands beside a banner is more than a name or a loading sign."""
    facts = reading.facts
    lines = lines_of(plain(reading.page.content[:2000], links=False))
    own = [line for line in lines if line[:20] not in facts.aside and "©" not in line]
    note = "\n".join(line for line in own if line not in facts.headings)
    is_said = facts.headings or (note.endswith((".", "。")) and weight(note) > 20)
    asks = topics_in(note) & {"consent", "consent.hint", "loading"}
    return bool(note and is_said) and not (asks or concepts_in(note, ("age", "remedy")))


def _asks_only_for_consent(reading: Reading, redirected: bool) -> bool:
    facts = reading.facts
    announced = redirected or "consent" in reading.headlines
    busy = _is_busy(reading)
    if reading.prose < 40 and weight(facts.text.strip()) < 80 and not announced:
        # Only a banner is left. It is the page, unless scripts are about to fill in the rest.
        waits = busy or facts.summoned or (facts.app_scripts and len(facts.aside) < 700)
        return not waits and not _has_a_note(reading) and _is_a_banner(facts.aside)
    if "consent" in reading.headlines and not facts.text.strip():
        return True
    if not announced and not reading.topics.get("consent"):
        return False

    sizes = {
        number: size for number, line in enumerate(reading.lines) if (size := weight(line)) > 45
    }
    on_topic = {notice.line for notice in reading.notices if notice.topic.startswith("consent")}
    sentences = sum(sizes.values())
    own = sum(size for number, size in sizes.items() if number not in on_topic)
    choice = "accept" in topics_in(f"{facts.buttons}\n{facts.aside if announced else ''}") or any(
        notice.topic == "accept" and notice.line not in sizes for notice in reading.notices
    )
    if announced and reading.page.facts is None:  # A reader's text has lost its buttons.
        return own <= 0.6 * sentences
    if redirected:
        return choice or reading.prose < 300 or own <= 0.5 * sentences
    if not choice or busy:
        return False
    if announced:
        return own <= 0.6 * sentences
    # Unannounced, it may be a banner beside a short note.
    note = any(
        line[-1] in ".。" and number not in sizes and number not in on_topic
        for number, line in enumerate(reading.lines)
    )
    return not note and own <= (0.35 * sentences if sentences > 500 else 0)
