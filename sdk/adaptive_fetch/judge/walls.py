"""Recognise a wall of any vendor by what it says and how little else it holds.

Each independent sign of one kind of wall gives points, and the more points there are, the more
text the page may have and still be that wall. An article on the subject has too much to say.
"""

from adaptive_fetch.extraction.notices.measure import weight
from adaptive_fetch.extraction.notices.vocabulary import concepts_in
from adaptive_fetch.judge.doubts import SURE, Signs, doubt, is_a_manual, trouble_is_over
from adaptive_fetch.judge.gist import gist
from adaptive_fetch.judge.judgement import Judgement
from adaptive_fetch.judge.reading import (
    KINDS,
    Reading,
    is_direct,
    kind_of_status,
    notices_in,
    topics_in,
)

# The most text that a wall with so many points may have.
_ALLOWANCE = (-1, 60, 300, 600, 1000, 1600, 2500, 3500)
# A block that offers a test to pass is a challenge, one that will lift is a rate limit, and one
# with a form is a login: these signs outweigh a refusal's points.
_TELLING = {
    "challenge": {"wording", "captcha"},
    "rate_limited": {"wording"},
    "login": {"password_field"},
}
_LONGEST_PLAIN, _MOST_PLAIN_LINES = 500, 3
_EXPLAINED = ("login", "forbidden", "rate_limited")  # A manual has a short page on each.


def recognise(reading: Reading, status: int, landed: str | None) -> Judgement | None:
    wall = _short_wall(reading, status, landed) if reading.short else None
    wall = wall or _titled_wall(reading, landed)
    if wall is None and _is_a_login_by_name(reading):
        return Judgement("login", evidence=("login:headline", "login:password_field"))
    facts = reading.facts
    if wall is None and landed == "login" and facts.login_form and not facts.article:
        return Judgement("login", evidence=("login:password_field", "login:redirect"))
    return wall


def _is_a_login_by_name(reading: Reading) -> bool:
    """Its title and heading both say so. The rest of its text only asks the visitor to register."""
    facts = reading.facts
    if not facts.login_form or facts.article:
        return False
    is_named = all("login.title" in topics_in(each) for each in (facts.title, facts.headings[0]))
    return is_named and not reading.is_about


def _short_wall(reading: Reading, status: int, landed: str | None) -> Judgement | None:
    found, sounds = {}, {} if status < 300 and _is_a_file(reading) else gist(reading)
    for kind in KINDS:
        if kind == "server_error" and status < 300 and trouble_is_over(reading):
            continue
        if signs := _main_signs(reading, kind, landed, sounds.get(kind, 0)):
            signs |= _supporting_signs(reading, kind, status, signs)
            if (
                status < 300
                and kind in _EXPLAINED
                and landed is None
                and is_a_manual(reading, signs)
            ):
                continue
            points = min(sum(signs.values()) - doubt(reading, signs), len(_ALLOWANCE) - 1)
            # The content may have taken in a sidebar, which the inspected text leaves out.
            is_announced = _is_announced(reading, kind, status, signs)
            listed = 0 if is_announced else min(reading.size, weight(reading.facts.text))
            size = max(reading.said, listed // 2)
            if points > 0 and size <= _ALLOWANCE[points]:
                found[kind] = signs
    if not found:
        return None
    # The gist tells a wall from a page better than one kind of wall from another.
    sure = {kind: signs | {"gist": 0} for kind, signs in found.items() if signs.keys() & SURE}
    ranked = sure or found
    kind = max(ranked, key=lambda kind: sum(ranked[kind].values()))
    if kind in ("forbidden", "rate_limited", "server_error"):
        told = (each for each, signs in _TELLING.items() if found.get(each, {}).keys() & signs)
        kind = next(told, kind)
    return Judgement(kind, evidence=tuple(f"{kind}:{sign}" for sign in found[kind]))


def _is_a_file(reading: Reading) -> bool:
    """A program's source or a log is full of the words of errors. A refusal as text is brief."""
    is_long = reading.size > _LONGEST_PLAIN or len(reading.lines) > _MOST_PLAIN_LINES
    return reading.page.kind == "text" and is_long


def _is_announced(reading: Reading, kind: str, status: int, signs: Signs) -> bool:
    """Whether links do not count as the page's text. Otherwise they may be what it is for."""
    # Many a front page has a box that is headed "Log in", or sounds like trouble by chance.
    if status < 300 and signs.keys() <= ({"gist", "headline"} if kind == "login" else {"gist"}):
        return False
    is_headed = signs.keys() & {"headline", "redirect", "template"} or reading.facts.teasers
    return bool(is_headed) or signs.get("wording", 0) + signs.get("gist", 0) > 2


def _main_signs(reading: Reading, kind: str, landed: str | None, sounds: int) -> Signs:
    facts, signs = reading.facts, {}
    if kind in reading.headlines:
        signs["headline"] = reading.headlines[kind]
        if kind == "parked" and signs["headline"] == 3 and not facts.dated:
            signs["headline"] += 4  # The pages of servers and domain sellers go on at length.
    if points := _wording(reading, kind):
        signs["wording"] = points
    if sounds > sum(signs.values()):  # It is read from the same words, so it does not add to them.
        signs["gist"] = sounds - sum(signs.values())
    if facts.role == kind and (signs or kind != "login"):
        signs["template"] = 3
    if landed == kind:
        signs["redirect"] = 2
    # A form beside a story under its own heading is a box on that page.
    story = bool(reading.unexplained) and any(" " in each for each in facts.headings[:1])
    story = story or facts.teasers > 0
    refusal = ("forbidden", "rate_limited")
    if kind == "challenge" and facts.captcha:
        if not signs and any(
            _wording(reading, each) or each in reading.headlines for each in refusal
        ):
            signs["refusal"] = 2
        if signs or (not story and facts.links < 25 and "not_found" not in reading.headlines):
            signs["captcha"] = 2
    if kind == "challenge" and facts.retries and not (facts.buttons or reading.unexplained):
        signs["retry"] = 2
    if kind == "login" and facts.password and (signs or facts.locked or not story):
        signs["password_field"] = 2 + facts.locked
    if kind == "login" and not facts.password and _offers_only_to_sign_in(reading):
        signs["single_sign_on"] = 2

    if kind == "challenge" and facts.message_box and signs.keys() <= {"wording", "gist"}:
        return {}  # A contact form has a question against spam.
    if kind == "login" and facts.message_box and signs.keys() <= {"gist", "password_field"}:
        return {}  # A contact form, beside the site's box to log in.
    if signs.keys() == {"headline"} and signs["headline"] < 3 and kind != "not_found":
        # "One moment" is also what a page says that has moved, or is loading.
        leaving = facts.refresh_url or facts.script_redirect_url or facts.empty_mount
        return {} if leaving else signs
    if kind == "login" and signs.keys() <= {"wording", "gist"} and story:
        return {}  # An invitation under a short post.
    return signs


def _offers_only_to_sign_in(reading: Reading) -> bool:
    """Whether a page with next to nothing else has a button such as "Continue with Google"."""
    prose = reading.facts.prose or ""  # It has no links or buttons.
    if reading.prose > 120 or reading.facts.links > 8 or "login.provider" not in reading.topics:
        return False
    return "login.provider" not in topics_in(prose) and (not reading.prose or "account" in prose)


def _supporting_signs(reading: Reading, kind: str, status: int, main: Signs) -> Signs:
    signs = {}
    if kind == "challenge" and reading.has_placeholder:
        signs["waiting"] = 2
    topics = ("login.hint", "login.provider") if kind == "login" else ("support",)
    advice = [words for topic in topics for words in reading.topics.get(topic, ())]
    backed = sum(main.values()) + len(signs) > 2 or "wording" in main or len(advice) > 2
    if advice and main.keys() != {"gist"} and (backed or not reading.is_essay):
        signs["advice"] = min(len(advice), 2 if len(advice) < 4 else 4)
    demands = kind == "login" and "wording" in main and not reading.unexplained
    if demands and "login.title" in topics_in(reading.facts.buttons):
        signs["button"] = 1
    if reading.facts.noindex:
        signs["noindex"] = 1
    if kind_of_status(status) == kind:
        signs["status"] = 2
    elif kind == "challenge" and status >= 400:
        signs["status"] = 1 if main.keys() == {"headline"} else 2
    return signs


def _wording(reading: Reading, kind: str) -> int:
    """Points for the sentences at the top of the page, besides its headline, that say so."""
    notices = [each for each in reading.notices if each.topic == kind]
    if not notices:
        return 2 * (kind == "challenge" and kind in topics_in(reading.facts.noscript))
    # A form's trap for robots, "If you are human, leave this field blank", addresses nobody.
    minor = ("side.trap", "side") if kind == "login" else ("side.trap",)
    side = {each.line for each in reading.notices if each.topic in minor}
    lines, direct = set(), set()
    for notice in notices:
        line = reading.lines[notice.line]
        repeats = kind in reading.headlines and line in reading.facts.headings
        if notice.line < reading.opening and notice.line not in side and not repeats:
            lines.add(notice.line)
            if is_direct(notice, line):
                direct.add(notice.line)
    # In passing, an article may mention any wall, and a status report any outage.
    reports = kind == "server_error" and reading.facts.headings and kind not in reading.headlines
    if not direct and (reading.is_essay or reports) and not _leads(reading, lines, kind):
        return 0
    if not lines:
        return 0
    leads = _leads(reading, lines, kind) or min(direct, default=99) <= reading.first_paragraph
    # Nothing but a placeholder says that its own domain is for sale.
    return 2 + (len(lines) > 1 or leads) + 2 * (kind == "parked" and leads)


def _leads(reading: Reading, lines: set[int], kind: str) -> bool:
    """Whether the page opens with it, under no heading on another matter."""
    untitled = not reading.facts.headings or (kind in reading.headlines and not reading.is_essay)
    return untitled and reading.first_paragraph in lines


def _titled_wall(reading: Reading, landed: str | None) -> Judgement | None:
    """An error or parking page can be filled with suggestions, but its title says what it is."""
    heads = "\n".join((reading.facts.title, *reading.facts.headings))
    said = concepts_in(heads, ("not_found", "not_found.hint", "not", "vacant"))
    vacant = "vacant" in said and not reading.facts.dated and notices_in(heads, "parked")
    if vacant and reading.headlines.get("parked") == 3 and not reading.is_about:
        return Judgement("parked", evidence=("parked:headline",))
    if "not_found" not in said and not said.keys() >= {"not_found.hint", "not"}:
        return None
    if reading.facts.role == "not_found" and not reading.is_about:
        return Judgement("not_found", evidence=("not_found:template",))
    if reading.facts.article or not notices_in(heads, "not_found"):
        return None
    if reading.headlines.get("not_found", 0) < 2 or reading.is_about:
        return None
    shown = topics_in("\n".join(reading.facts.headings))
    titled = topics_in(reading.facts.title) & {"not_found", "not_found.title"}
    if landed == "not_found" or reading.facts.noindex or (titled and "not_found" in shown):
        return Judgement("not_found", evidence=("not_found:headline", "not_found:wording"))
    return None
