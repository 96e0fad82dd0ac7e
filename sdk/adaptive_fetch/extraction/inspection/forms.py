"""What a page asks its visitor to fill in or press."""

from turbohtml import Document, Element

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


def heads_a_login(body: Element, headings: tuple[str, ...]) -> bool:
    """Whether a password is asked for right under the page's one short headline."""
    if len(headings) != 1 or len(headings[0]) > _LOGIN_TITLE:
        return False
    box = headline.parent if (headline := body.select_one("h1")) else None
    field = box.select_one(_PASSWORD) if isinstance(box, Element) and box != body else None
    return field is not None and not field.closest("dialog, [role=dialog], [hidden], aside")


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
