"""Made-up menus, cookie boxes, sidebars and footers around the content."""

from training.generated.reference import Reference

_NEWS = """<meta property="og:type" content="article"><meta name="author" content="A Writer">
<meta property="article:published_time" content="2026-01-05">"""


class Page(Reference):
    def menu(self) -> str:
        def entry() -> str:
            return self.link(self.stock("menu"))

        most = 40 if self.chance(0.15) else 7
        if self.chance(0.5):
            return self.items(entry, most)
        return self.some(entry, 2, most, self.random.choice([" ", " | ", " · "]))

    def cookie_box(self) -> str:
        def paragraph() -> str:
            more = self.some(self.sentence, 0, 4, " ") * self.chance(0.5)
            return f"<p>{self.some(lambda: self.stock('cookies'), 1, 8, ' ')} {more}</p>"

        buttons = self.some(lambda: self.tag("button", self.stock("buttons")), 0, 3)
        inner = (
            self.tag("h2", self.phrase()) * self.chance(0.4) + self.some(paragraph, 1, 5) + buttons
        )
        if self.chance(0.3):
            return f'<div role="dialog">{inner}</div>'
        names = "cookie-banner cookie-consent consent cookie-notice cookies gdpr cookie-dialog"
        return self.box("div", inner, names, always_named=True)

    def above(self) -> str:
        named = self.chance(0.2)
        if (self.semantic or self.classy or named) and self.chance(0.15):  # One with no links.
            menu = self.box("nav", self.phrase(), "nav menu navigation", always_named=named)
            header = self.box("header", self.phrase(), "site-header masthead", always_named=named)
            return header * self.chance(0.5) + menu
        menu = self.box("nav", self.menu(), "nav menu navbar navigation", always_named=named)
        if self.chance(0.5):
            name = (
                self.link(self.phrase(1, 3))
                if self.chance(0.7) or not self.semantic
                else self.phrase(1, 3)
            )
            menu = self.box("header", name + menu, "header site-header masthead top")
        return menu

    def beside(self) -> str:
        most = 40 if (self.semantic or self.classy) and self.chance(0.4) else 6
        inner = self.tag("h3", self.stock("related")) * self.chance(0.8)
        inner += self.items(lambda: self.link(self.phrase(2, 8)), most)
        if (self.semantic or self.classy) and self.chance(0.4):
            inner = inner * self.chance(0.5) + self.paragraph()
        return self.box("aside", inner, "sidebar related related-posts widget ad promo")

    def responses(self) -> str:
        if self.chance(0.5):
            inner = f"<p>{self.stock('offer')}</p><button>{self.stock('buttons')}</button>"
            return self.box("form", inner, "newsletter subscribe subscribe-box", always_named=True)
        comments = self.some(lambda: self.tag("div", self.paragraph(), "comment"), 1, 6)
        inner = self.tag("h3", self.stock("comments")) + comments
        return self.box("section", inner, "comments comments-area", always_named=True)

    def discussion(self) -> str:
        """An article's comments, which only their heading may tell from a thread's posts."""
        said = self.thread() if self.chance(0.5) else self.some(self.post, 2, 12)
        inner = self.tag(self.random.choice(["h2", "h3", "div"]), self.stock("comments")) + said
        named = self.script != "english" or self.chance(0.4)
        return self.tag("div", inner, "comments" * named)

    def below(self) -> str:
        marked = self.semantic or self.classy
        line = self.stock("footer")
        line = line if marked or self.script == "english" else f"© 2026 {line}"
        inner = self.tag("p", line) if self.chance(0.6) else line
        inner += self.menu() * self.chance(0.5) + self.paragraph() * (marked and self.chance(0.2))
        return self.box("footer", inner, "footer site-footer bottom", always_named=self.chance(0.2))

    def page(self) -> tuple[str, str]:
        title = self.phrase(1, 9)
        headline = f"<h1>{title}</h1>" * self.chance(0.85)
        headline += f"<p>{self.phrase(2, 6)}</p>" * self.chance(0.1)
        if headline and self.chance(0.1):
            headline = self.tag("header", headline)
        is_news = self.chance(0.06)
        content = headline + (self.some(self.paragraph, 4, 14) if is_news else self.content())
        if self.chance(0.04):  # A cookie policy.
            content += self.some(lambda: f"<p>{self.stock('cookies')} {self.sentence()}</p>", 3, 7)
        body = self.tag("article", content) + self.discussion() if is_news else content
        for name, names in ("article", "post entry article content"), ("main", "main content page"):
            if self.chance(0.5):
                body = self.box(name, body, names) if self.chance(0.8) else self.tag("div", body)
                body += self.responses() * self.chance(0.1)
        if self.chance(0.75):
            before = [self.above() * self.chance(0.85)]
            after = [self.below() * self.chance(0.85)]
            self.random.choice([before, after]).insert(0, self.cookie_box() * self.chance(0.3))
            after.insert(0, self.beside() * self.chance(0.3))
            body = "".join([*before, body, *after])
        head = f"<title>{title if self.chance(0.7) else self.phrase()}</title>" * self.chance(0.9)
        head += _NEWS * is_news
        return f"<!doctype html>{head}<body>{body}", content
