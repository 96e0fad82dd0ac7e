"""Gather the facts that the judge and the ladder need from a parsed page."""

from msgspec import structs
from turbohtml import Document, Element

from adaptive_fetch.extraction.facts import Facts
from adaptive_fetch.extraction.gates import declared_paid, gate_elements
from adaptive_fetch.extraction.inspection import ending, forms, pointers, roles, scripts, texts
from adaptive_fetch.extraction.inspection.other_gates import with_gate_lines
from adaptive_fetch.extraction.inspection.panels import has_unmade_panels
from adaptive_fetch.extraction.inspection.unfilled import has_unfilled_parts
from adaptive_fetch.extraction.metadata.statements import base_url, tidy
from adaptive_fetch.extraction.mounts import SKELETON
from adaptive_fetch.extraction.notices.measure import (
    LONG,
    content_weight,
    plain,
    prose_weight,
    weight,
)
from adaptive_fetch.extraction.notices.vocabulary import is_alarming
from adaptive_fetch.extraction.page import Page

__all__ = ["read_facts"]

_AMPLE = 1100
_A_HEADING = 120
_FEW_LINKS, _MANY_LINKS = 3, 40
_MOST_TEXT = 20_000


def read_facts(document: Document, url: str | None, page: Page) -> Facts:
    """Inspect the tree from which `page` was read. This prunes it, so it comes last."""
    content, metadata = page.content, page.metadata
    size = content_weight(content)
    base = base_url(document, url)
    title = document.select_one("title")
    noindex = document.select_one("meta[name=robots i][content*=noindex i]") is not None
    facts = Facts(
        refresh_url=pointers.refresh(document, url, base, size),
        amp_url=pointers.amp(document, base),
        mobile_url=pointers.mobile(document, base),
        next_url=pointers.next_part(document, url, base),
        size=size,
        title=tidy(title.text[:300]) if title else "",
        article=bool(metadata.author and metadata.published)
        or (not noindex and document.select_one("code") is not None),  # Walls set ids as code.
        dated=bool(metadata.published),
        noindex=noindex,
        role=roles.role(document, metadata),
        declared_paid=declared_paid(document, metadata),
        adrift=page.adrift and scripts.loads_a_bundle(document),
        routed=scripts.may_route(document, url or ""),
        unmade_panels=has_unmade_panels(document, content) and scripts.has_any(document),
        unfilled=has_unfilled_parts(document, content) and scripts.has_any(document),
        injected=scripts.injected(document),
    )
    body = document.select_one("body") or document.select_one("frameset") or Element("body")
    if pdf_url := pointers.file_of_viewer(body, url):
        return structs.replace(facts, pdf_url=pdf_url)
    if size >= _AMPLE and not facts.adrift:
        headed = structs.replace(facts, headings=texts.headings(document))
        if size >= LONG or _is_ordinary(headed, document, content):
            return _glance(headed, document, body, page)
    return _look_closely(facts, document, body, base, page)


def _is_ordinary(facts: Facts, document: Document, content: str) -> bool:
    """Whether a page of middling length is prose in a site's template, under a plain title."""
    if facts.declared_paid or facts.noindex or facts.role:
        return False
    if len(document.select("a")) < _MANY_LINKS:
        return False
    if prose_weight(plain(content, links=False)) < _AMPLE:
        return False
    teasers = texts.linked_headings(document)[:12]
    if sum(each.text.strip()[:30] in content for each in teasers) > 2:
        return False  # Its length comes from the teasers of other pages.
    return not is_alarming("\n".join((facts.title, *facts.headings)), plain(content[:300]))


def _glance(facts: Facts, document: Document, body: Element, page: Page) -> Facts:
    gate = texts.of_gates(gate_elements(document, thorough=facts.declared_paid))
    login_form = forms.heads_a_login(document, facts.headings)
    text = ending.around_end(document, body, page.content, facts.headings)
    facts = structs.replace(facts, text=text, gate=gate, login_form=login_form)
    return with_gate_lines(facts, body, page.below_lead)


def _look_closely(
    facts: Facts, document: Document, body: Element, base: str | None, page: Page
) -> Facts:
    content, size = page.content, facts.size
    code = scripts.Scripts(document, size)
    noscript = "\n".join(texts.shown(each)[:400] for each in body.select("noscript")[:5])
    captcha = forms.has_bare_captcha(body)
    locked = forms.has_lock(document)
    retries = code.retries and len(document.select("a")) < 5
    texts.drop_unseen(body)
    gate = texts.of_gates(gate_elements(document, thorough=True))
    everything = weight(texts.shown(body))
    headings = texts.headings(body)
    empty_mount = scripts.has_empty_mount(body)
    in_article = body.select_one("article h1") is not None
    aside = texts.take_margins(body)
    links = len(body.select("a"))
    main = texts.main_part(body)
    samples = texts.has_samples(main)
    exits = main.select("a[href]")
    password = forms.has_login_field(body)
    login_form = password and forms.heads_a_login(body, headings)
    pdf_url = pointers.viewed_pdf(body, base) if size < _A_HEADING else None
    message_box = forms.has_message_box(body)
    vacancy = code.app > 0 and scripts.has_vacancy(body)
    skeleton = vacancy and body.select_one(SKELETON) is not None
    summoned = vacancy and code.fills_a_gap(body)
    buttons = forms.button_labels(body)
    body.remove("object")  # What it holds is for a browser that cannot show it.
    teasers = texts.drop_teasers(body)
    texts.drop_cards(body, content)
    text = texts.from_heading(texts.shown(body), headings) if everything else code.alert
    facts = structs.replace(facts, headings=headings, text=text)
    facts = with_gate_lines(facts, body, page.below_lead)
    # More than the page shows: the content came from its data, or from a closed panel.
    prose = plain(content) if size > everything * 1.2 + 100 else texts.prose(main)
    return structs.replace(
        facts,
        script_redirect_url=pointers.by_script(code, body, base) if everything < 400 else None,
        pdf_url=None if prose_weight(prose) or links > _FEW_LINKS else pdf_url,
        in_article=in_article,
        gate=gate,
        prose=prose[:_MOST_TEXT],
        aside=aside,
        noscript=noscript,
        buttons=buttons,
        markup=code.markup,
        login_form=login_form,
        password=password,
        locked=password and locked,
        captcha=captcha,
        message_box=message_box,
        links=links,
        samples=samples,
        homeward=0 < len(exits) < 4 and exits[-1].attr("href") == "/",
        teasers=teasers,
        scripted=code.any,
        app_scripts=code.app,
        retries=retries,
        empty_mount=empty_mount,
        summoned=summoned,
        skeleton=skeleton,
        vacancy=vacancy,
    )
