"""Whether a page's scripts could add to it."""

import re
from functools import cache

from turbohtml import Document, Element

from adaptive_fetch.extraction.mounts import APP_MOUNTS, MAIN, WAITING

# Measurement, advertising, consent, widgets and bare libraries: none brings the page's content.
_BYSTANDERS = r"""analytic|gtag|googletag|gtm\.|datalayer|\bga\.js|\bga\(|_gaq|matomo|piwik|_paq
    |plausible|fathom|umami|goatcounter|hotjar|clarity|segment\.|mixpanel|posthog|amplitude|metrika
    |fbevents|fbq\(|pixel\.js|beacon|insights
    |telemetry|\btrack(?:ing|er)?\.|\bstats?\b|statcounter|\bmetrics|sentry
    |newrelic|nreum|adsbygoogle|doubleclick|cookiebot|cookielaw|onetrust|cookieconsent|/cdn-cgi/
    |recaptcha|hcaptcha|turnstile|disqus|addthis|sharethis|widgets\.js|livereload|polyfill
    |modernizr|html5shiv|fontawesome|highlight|prism(?!ic|a)|mathjax|katex|wp-emoji|wpemoji|popper
    |\b(?:jquery|bootstrap)(?:[-.](?:[\d.]+|min|slim|bundle|migrate))*\.js"""
_WRITES = r"""innerhtml|outerhtml|textcontent|innertext|insertadjacent|document\.write|\.append
    |replacechildren|replacewith|attachshadow|fetch\(|xmlhttprequest|\.ajax|\$\.get|\.html\(|\.load\(
    |websocket|eventsource|\bimport\b|\.render\(|\.mount\(|location|\.submit\(|eval\(|\.hidden
    |removeattribute|\.display|document\.cookie"""
_ALERT = r"""\s*alert\((["'])(.+?)\1\)"""
_RELOADS = r"location\.(?:reload|replace|href ?=[^=])|location ?=[^=]|\.submit\("
_WORDS = r"""[>'"`] ?(\w+ [\w ,.!?’-]{10,200})"""  # After a tag, or at the start of a string.
_BUNDLE = r"/_next/|/_nuxt/|chunk|\b(?:app|main|index|runtime)[.-](?=\w*\d)\w{4,32}\.js"
_FILLS = ("innerhtml", "textcontent", "insertadjacent", "attachshadow", ".then(")
_RUNS = ("", "module", "text/javascript", "application/javascript", "text/babel")
_MOUNTS = f"{MAIN}, {APP_MOUNTS}, #main, #content"
# In an article, these stand for a part of it that is still to come.
_PROMISED = (
    ":is(div, p, span)[class*=keleton]:empty, turbo-frame[src],"
    " [hx-get]:is([hx-trigger^=load], [hx-trigger^=revealed], [hx-trigger^=intersect])"
)
# Chrome reads a frame of the page's own origin in place.
_OWN_FRAME = (
    "iframe[src]:not([src=''], [src*=':'], [src^='//'], noscript *), iframe[srcdoc*='<script'],"
    " object[type='text/html'][data]"
)
_WRITERS = ("innerHTML", "insertAdjacentHTML", "textContent", ".append")
_WIDGET = (
    r"(?i)(?<![a-z])ads?(?![a-z])|advert|banner|comment|disqus|related|recommend|share|social|chat"
    r"|cookie|consent|newsletter|widget|toc|menu|nav|modal|popup|toast|clock|count|status|error"
)
_NO_TEXT = ("a", "button", "figure", "picture", "form", "header", "li", "td")
_MEDIA = "img, video, canvas, iframe, input, object, embed"
_MOST_MARKUP = 24_000
_INTRODUCTION = 450  # So much text may only lead up to a frame.


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.VERBOSE)


class Scripts:
    def __init__(self, document: Document, size: int) -> None:
        self.any = False
        self.inline: list[str] = []  # These two leave out the bystanders.
        self.external = 0
        self.app = 0
        heads = []
        for script in document.select("script")[:100]:
            kind = (script.attr("type") or "").strip().lower()
            address = script.attr("src")
            source = address or script.text
            head = source[: 1000 if size > 1500 else 6000].lower()
            # Cloudflare's Rocket Loader puts a token before the type.
            if kind in _RUNS or kind.endswith("-text/javascript"):
                heads.append(head)
                self.any = True
                if self.app < 3:
                    self._count(source, head, external=bool(address))
        frames = f"frame[src], iframe[src], {_OWN_FRAME}" if size < 100 else _OWN_FRAME
        self.app += size < _INTRODUCTION and document.select_one(frames) is not None
        self.markup = f"{_addresses(document)}\n{' '.join(heads)[:_MOST_MARKUP]}"

    @property
    def alert(self) -> str:
        """The message of a page that is only `alert("...")` and a way out."""
        found = _pattern(_ALERT).match(self.inline[0][:1000]) if len(self.inline) == 1 else None
        return found[2] if found else ""

    @property
    def retries(self) -> bool:
        return any("document.cookie" in it and re.search(_RELOADS, it) for it in self.inline[:3])

    def fills_a_gap(self, body: Element) -> bool:
        """Whether a script is to fill an empty part of the page that is no widget."""
        if body.select_one(":is(main, article) [aria-busy=true]:empty") or _promises_more(body):
            return True
        writers = [each for each in self.inline if len(each) < 5000 and _writes(each)]
        gaps = body.select(":is(div, section, article, ul, ol, tbody)[id]")[:200] if writers else ()
        return any(
            re.search(rf"""["'#]{re.escape(name)}["']|(?<![\w.]){re.escape(name)}\.\w""", source)
            for gap in gaps
            if not gap.text.strip() and not re.search(_WIDGET, name := gap.attr("id") or "ad")
            for source in writers
        )

    def _count(self, source: str, head: str, *, external: bool) -> None:
        if not head.strip():
            return
        if _pattern(_BYSTANDERS).search(head, 0, 400) and not any(fill in head for fill in _FILLS):
            return
        if external:
            self.external += 1
        else:
            self.inline.append(source)
        self.app += external or len(source) > 1500 or bool(_pattern(_WRITES).search(head))


def has_any(document: Document) -> bool:
    return document.select_one("script:not([type*=json])") is not None


def loads_a_bundle(document: Document) -> bool:
    """Whether a script was made by a bundler, as an application's is."""
    addresses = ((each.attr("src") or "")[:500] for each in document.select("script[src]")[:100])
    is_module = document.select_one("script[src][type=module]") is not None
    return is_module or any(re.search(_BUNDLE, address) for address in addresses)


def may_route(document: Document, url: str) -> bool:
    """As with /#/docs/install. A deck of slides has them all, by number or by id."""
    if not (route := re.match(r"(?:!?/|!)(?![\d/]+$)([\w%-]+)", url.partition("#")[2], re.ASCII)):
        return False
    slide = document.select_one(f"section[id='{route[1]}']")
    return slide is None and has_any(document)


def injected(document: Document) -> str:
    """The sentences in the last inline scripts, if those are small and write into the page."""
    sources = (each.text for each in document.select("script:not([src], [type*=json])")[-3:])
    writers = (it for it in sources if len(it) < 3000 and _writes(it))
    return "\n".join(text for it in writers for text in re.findall(_WORDS, it))


def _promises_more(body: Element) -> bool:
    heading = body.select_one(":is(main, article) h1")
    story = heading.closest("main, article") if heading else None
    return story is not None and any(
        len(gap.text.strip()) < 40 and not _is_in_widget(gap, story)
        for gap in story.select(_PROMISED)[:20]
    )


def _is_in_widget(gap: Element, story: Element) -> bool:
    for each in (gap, *gap.ancestors):
        if each == story or not isinstance(each, Element):
            break
        names = " ".join(each.attr(name) or "" for name in ("id", "class", "src", "hx-get"))
        if each.tag in _NO_TEXT or re.search(_WIDGET, names[:500]):
            return True
    return False


def _writes(source: str) -> bool:
    return any(each in source for each in _WRITERS)


def _addresses(document: Document) -> str:
    found = [" ".join(document.root.attrs)] if document.root else []
    for selector, name in (
        ("[id]", "id"),
        ("[data-sitekey]", "class"),
        ("iframe", "src"),
        ("form", "action"),
        ("meta[http-equiv]", "content"),
        ("link[rel=stylesheet]", "href"),
    ):
        found += [(each.attr(name) or "")[:200] for each in document.select(selector)[:60]]
    return " ".join(found).lower()


def has_empty_mount(body: Element) -> bool:
    return any(
        not mount.text.strip() and not mount.select_one(_MEDIA)
        for mount in body.select(_MOUNTS)[:6]
        if mount.tag not in ("a", "span")  # The target of a "skip to content" link.
    )


def has_vacancy(body: Element) -> bool:
    if body.select_one(WAITING):
        return True
    holders = body.select(
        "div[id], div[class*=result], div[class*=list], section, article, ul[id], ol[id], tbody"
    )[:200]
    return any(not holder.select_one("*") and not holder.text.strip() for holder in holders)
