"""One judge grades every candidate, as a pure function. docs/verdicts.md explains the order."""

from collections.abc import Mapping

from msgspec import structs

from adaptive_fetch.extraction.notices.measure import weight
from adaptive_fetch.extraction.page import Page
from adaptive_fetch.judge import content, signatures, walls
from adaptive_fetch.judge.consent import consent
from adaptive_fetch.judge.crashes import crash
from adaptive_fetch.judge.judgement import Judgement
from adaptive_fetch.judge.landing import landing
from adaptive_fetch.judge.products import Product
from adaptive_fetch.judge.reading import Reading, topics_in
from adaptive_fetch.judge.teasers import gate_below_lead, paywall

__all__ = ["Judgement", "judge"]

_STATUSES = {
    401: "login",
    402: "paywall",
    403: "forbidden",
    404: "not_found",
    407: "proxy",
    410: "not_found",
    429: "rate_limited",
    451: "legal",
    511: "login",
}
# What a page's words may turn its status into. Any failure can be a challenge.
_REFINEMENTS = {
    "login": {"paywall"},
    "forbidden": {"login", "paywall", "consent", "rate_limited", "parked"},
    "not_found": {"parked"},
    "server_error": {"forbidden", "rate_limited", "parked"},
    "http_error": {"forbidden", "rate_limited", "login", "paywall", "not_found", "parked"},
}
_WORDED = ("html", "markdown", "text")  # The kinds of page that a wall comes as.
_FIREWALLED = ("challenge", "forbidden", "rate_limited")
_MOST_BESIDE_A_MARK = 2000
_MOST_TEASER = 8000  # Several pages of text are worth reading, even where more are withheld.


def judge(
    page: Page,
    *,
    url: str,
    requested_url: str,
    status: int,
    headers: Mapping[str, str],
    rendered: bool = False,
) -> Judgement:
    """Grade what was read. `url` is after redirects; `rendered` says that scripts have run."""
    reading = Reading(page, url)
    # A manual may use a product's mark as the id of a section.
    manual = reading.facts.article and reading.short
    manual = manual and (reading.is_ordinary or reading.unexplained > 4)
    markup = reading.facts.markup if reading.prose < _MOST_BESIDE_A_MARK and not manual else ""
    if status >= 400 and page.kind == "json":
        markup = page.content[:2000].lower()
    if product := signatures.proven(headers, markup):
        return _by_product(product)

    landed = landing(requested_url, url)
    wall = _wall(reading, status, landed, rendered) if page.kind in _WORDED else None
    wall = wall or gate_below_lead(reading)
    if not 200 <= status < 300:
        failure = _by_status(status)
        allowed = {"challenge", failure.reason, *_REFINEMENTS.get(failure.reason, ())}
        if wall is None or wall.reason not in allowed:
            wall = failure
        else:
            wall = structs.replace(
                failure, reason=wall.reason, evidence=failure.evidence + wall.evidence
            )
    if wall and wall.reason == "paywall" and status == 200 and reading.size > _MOST_TEASER:
        score = round(page.confidence / 2, 3)
        return Judgement("partial", "a paywall hides the rest", score, evidence=wall.evidence)
    if wall:
        return _with_product(wall, reading, headers)
    if landed == "home":
        return Judgement("not_found", "it redirects to the home page", evidence=("redirect:home",))
    if rendered and (crashed := crash(reading)):
        return crashed
    if rendered and not page.content.strip() and "login" in topics_in(reading.facts.aside):
        return Judgement("login", evidence=("login:dialog",))
    if not page.selector_matched and (shell := content.shell(reading, rendered=rendered)):
        return shell
    if page.selector_matched is False:
        return Judgement("selector_no_match")
    graded = content.grade(reading, rendered=rendered)
    if graded.ok and reading.facts.routed and not rendered:
        return _doubted_as_another_view(graded)
    return _doubted_as_home(graded) if landed == "front" and graded.ok else graded


def _doubted_as_another_view(graded: Judgement) -> Judgement:
    detail = "its address names a view that only its scripts can show"
    evidence = (*graded.evidence, "content:route")
    score = round(graded.score / 2, 3)
    return Judgement("uncertain", detail, score, evidence=evidence, provisional=True)


def _doubted_as_home(graded: Judgement) -> Judgement:
    return structs.replace(
        graded,
        reason="uncertain",
        detail="it redirects to the home page",
        score=round(graded.score / 2, 3),
        evidence=(*graded.evidence, "redirect:home"),
        complete=graded.complete or graded.reason == "ok",
    )


def _wall(reading: Reading, status: int, landed: str | None, rendered: bool) -> Judgement | None:
    if status < 300 and landed is None and reading.is_ordinary:
        return None
    wall = walls.recognise(reading, status, landed)
    if wall and not rendered and _is_a_shells_furniture(wall, reading, status):
        return None
    if wall is None or wall.evidence[0].endswith((":gist", "login:redirect")):
        # A shell that pleads for its scripts apologises much as an error page does.
        pleads = wall and wall.reason != "challenge" and content.asks_for_scripts(reading, rendered)
        wall = consent(reading, landed) or (None if pleads else wall)
    if wall is None or wall.reason in ("login", "forbidden"):
        paid = paywall(reading, landed)
        wall = paid if paid and (wall is None or paid.evidence != ("paywall:box",)) else wall
    return wall or _wordless_wall(reading, status)


def _is_a_shells_furniture(wall: Judgement, reading: Reading, status: int) -> bool:
    """Until its scripts have run, a shell shows only "Log in", or a message ready for a crash."""
    facts = reading.facts
    if wall.reason == "server_error":
        is_spare = status == 200 and facts.app_scripts
    else:
        is_spare = not facts.prose and {"login:headline", "login:noindex"}.issuperset(wall.evidence)
    if not is_spare or facts.headings:
        return False
    is_named = topics_in(facts.title) & {wall.reason, f"{wall.reason}.title"}
    return not is_named and content.shell(reading, rendered=False) is not None


def _wordless_wall(reading: Reading, status: int) -> Judgement | None:
    """A page with next to nothing on it but a product's script or reference number."""
    facts = reading.facts
    if not reading.short or reading.prose > 400 or facts.article or facts.teasers:
        return None
    product = signatures.named(facts.text)
    if product and status < 500 and reading.unexplained < 2 and not reading.is_about:
        return _by_product(product)
    if weight(facts.text) > 150 or facts.empty_mount or facts.password:
        return None
    refused = status in (202, 401, 403, 405, 412, 429, 503)
    product = signatures.hinted(facts.markup)
    # An application's own scripts, beside the product's, make the page a shell.
    blank = not facts.text.strip() and facts.app_scripts <= (0 if product and product.widget else 2)
    if product and product.reason == "challenge" and (blank or (refused and not reading.prose)):
        return _by_product(product)
    # A refusal that wants its script run, or whose script sets a cookie, is a test to pass.
    pleads = "script" in topics_in(f"{facts.text}\n{facts.noscript}")
    tests = pleads or (blank and "cookie" in facts.markup)
    if refused and status != 401 and facts.app_scripts and tests:
        return Judgement("challenge", evidence=("challenge:script_only",))
    return None


def _by_product(product: Product) -> Judgement:
    waf = product.id if product.firewall else None
    return Judgement(product.reason, waf=waf, evidence=(f"signature:{product.id}",))


def _by_status(status: int) -> Judgement:
    # Statuses past 599 are no failures of a server: sites make them up to turn robots away.
    usual = "forbidden" if status > 599 else "server_error" if status >= 500 else "http_error"
    return Judgement(_STATUSES.get(status, usual), evidence=(f"status:{status}",))


def _with_product(wall: Judgement, reading: Reading, headers: Mapping[str, str]) -> Judgement:
    if wall.waf or wall.reason not in _FIREWALLED:
        return wall
    facts = reading.facts
    product = signatures.named(f"{facts.title}\n{facts.text[:2000]}")
    # A CDN's header on a 429, or a CAPTCHA script on a plain refusal, names no firewall.
    product = product or signatures.hinted(
        facts.markup, {} if wall.reason == "rate_limited" else headers
    )
    if product is None or (product.widget and wall.reason != "challenge"):
        return wall
    return structs.replace(wall, waf=product.id)
