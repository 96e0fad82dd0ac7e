"""What a page asks its visitor to fill in or press."""

from itertools import islice

from turbohtml import Document, Element, Node, Text

from adaptive_fetch.extraction.notices.measure import squeezed

_CAPTCHA = (
    "[class*=captcha i]:not(.grecaptcha-badge, .grecaptcha-badge *), [id*=captcha i],"
    " .cf-turnstile, [data-sitekey], altcha-widget, input[name*=captcha i], img[src*=captcha i],"
    " iframe[src*=captcha i]:not([src*=invisible], [src*=aframe]), form[action*=captcha i]"
)
_MESSAGE = "textarea:not([name*=captcha i])"
_OWN_PURPOSE = f"input[type=password i], input[type=email i], input[name*=mail i], {_MESSAGE}"
_PASSWORD = "input[type=password i]"
_LOGIN = "input:is([type=password i], [autocomplete~=username], [autocomplete=one-time-code])"
_TYPED = "input:not([type=hidden], [type=submit], [type=checkbox], [type=button])"
_LOGIN_TITLE = 45  # Characters.
_LOGIN_PREAMBLE = 400  # With more text before the form, the page explains how to log in.
_APART = "dialog, [role=dialog], [hidden], aside"
_NO_WIDGET = ("script", "style", "link", "a", "h1", "h2", "h3", "section", "article")


def has_bare_captcha(body: Element) -> bool:
    return any(
        widget.tag not in _NO_WIDGET
        and not widget.closest("footer, aside, nav, [hidden]")
        and not (widget.closest("form") or body).select_one(_OWN_PURPOSE)
        for widget in body.select(_CAPTCHA)[:10]
    )


def has_login_field(body: Element) -> bool:
    """Whether it asks for a password, or for a name or a code on a page before or after that."""
    return body.select_one(_LOGIN) is not None


def heads_a_login(root: Node, headings: tuple[str, ...]) -> bool:
    """Whether a login's field comes right after the page's short headline."""
    if not headings or len(headings[0]) > _LOGIN_TITLE:
        return False
    fields = (it for it in root.select(_LOGIN)[:5] if not it.closest(_APART))
    return any(_follows(field, headings[0]) for field in fields)


def _follows(field: Element, headline: str) -> bool:
    between = 0
    for node in islice(field.preceding, 1000):
        if isinstance(node, Text):
            is_code = isinstance(node.parent, Element) and node.parent.tag in ("script", "style")
            between += 0 if is_code else len(node.text.strip())
            if between > _LOGIN_PREAMBLE:
                return False
        is_heading = isinstance(node, Element) and node.tag in ("h1", "h2", "h3")
        if is_heading and squeezed(node.text) == squeezed(headline):
            return True
    return False


def has_message_box(body: Element) -> bool:
    return body.select_one(_MESSAGE) is not None


def has_lock(document: Document) -> bool:
    """Whether a password is all that a form asks for, as before a protected page."""
    forms = filter(None, (field.closest("form") for field in document.select(_PASSWORD)[:5]))
    return any(len(form.select(_TYPED)) == 1 for form in forms)


def button_labels(body: Element) -> str:
    controls = body.select(
        "button, input[type=submit], input[type=button], [role=button], a[class*=btn],"
        " a[class*=button], a[href*=accept], a[href*=consent]"
    )
    labels = (
        (control.attr("value") or "") if control.tag == "input" else control.text
        for control in controls[:30]
    )
    return "\n".join(" ".join(label[:200].split()) for label in labels)
