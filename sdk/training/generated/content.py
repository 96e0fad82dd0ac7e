"""Made-up main content."""

from collections.abc import Callable

from training.generated.prose import Prose

_CODE = ("import os", "def main():", "    return x + 1", "$ make install", "const a = f(b);", "}")
_WRAPPERS = """area block box button card cell col collapse component container control editor
    element field form frame grid input item layout module output panel render row slot toggle
    view widget wrapper""".split()  # noqa: SIM905


class Content(Prose):
    def paragraph(self) -> str:
        text = self.some(self.sentence, 1, 2 if self.terse else 5, " ")
        if self.chance(0.02):
            text = self.phrase(20, 200) if self.chance(0.5) else f"{self.word()} " * 150
        if self.chance(0.04):  # Content may speak of what boilerplate speaks of.
            text = f"{self.stock(self.random.choice(['cookies', 'offer', 'menu']))} {text}"
        if self.chance(0.15):
            mark = self.link(self.phrase()) if self.chance(0.6) else self.tag("b", self.phrase())
            text = f"{self.phrase(1, 3)} {mark}" + (f" {text}" if self.chance(0.7) else ".")
        return f"<p>{text}</p>"

    def items(self, make: Callable[[], str], most: int = 6) -> str:
        name = self.random.choice(["ul", "ul", "ol"])
        return self.tag(name, self.some(lambda: f"<li>{make()}</li>", 2, most))

    def table(self, most: int = 6) -> str:
        columns = self.random.randint(2, 5)

        def cell() -> str:
            return f"<td>{self.phrase(1, 2) if self.chance(0.5) else self.random.randrange(999)}"

        head = self.some(lambda: f"<th>{self.phrase(1, 2)}", columns, columns)
        caption = self.tag("caption", self.phrase()) * self.chance(0.3)
        rows = self.some(lambda: "<tr>" + self.some(cell, columns, columns), 1, most)
        return f"<table>{caption}<tr>{head}{rows}</table>"

    def insert(self) -> str:
        note = self.random.choice(["admonition warning", "note", "callout", "alert alert-warning"])
        makers: list[Callable[[], str]] = [
            self.table,
            lambda: self.tag(
                "blockquote", self.paragraph() + self.tag("footer", self.phrase(1, 3))
            ),
            lambda: self.items(lambda: self.link(self.phrase()) + f" {self.phrase()}" * self.terse),
            lambda: f"<p>{self.link(self.phrase())}</p>",
            lambda: f"<p>{self.phrase(1, 3)}: {self.random.randrange(9999)}</p>",
            lambda: f"<p><img src=a.png></p>{self.paragraph()}",
            lambda: self.items(self.phrase),
            lambda: self.items(self.sentence),
            lambda: self.items(lambda: self.phrase() + self.items(self.phrase, 3), 3),
            lambda: f"<pre><code>{chr(10).join(self.random.choices(_CODE, k=3))}</code></pre>",
            lambda: self.tag("blockquote", self.paragraph()),
            lambda: f"<p>{self.phrase(1, 4)}</p>",
            lambda: f"<figure><img src=a.png><figcaption>{self.phrase(2, 9)}</figcaption></figure>",
            lambda: f"<details><summary>{self.phrase()}</summary>{self.paragraph()}</details>",
            lambda: self.tag(self.random.choice(["div", "aside"]), self.paragraph(), note),
            lambda: self.tag(
                "dl", self.some(lambda: f"<dt>{self.word()}<dd>{self.phrase()}", 1, 4)
            ),
        ]
        return self.random.choice(makers)()

    def section(self) -> str:
        body = self.some(lambda: self.insert() if self.chance(0.3) else self.paragraph(), 1, 4)
        return self.tag("h2", self.phrase()) + body

    def named_section(self) -> str:
        # Such ids come from the heading, and say nothing of what the section is for.
        name = self.random.choice(
            ["feedback-loops", "cookies", "comments", "navigation", "sharing", self.word()]
        )
        return f'<section id="{name}">{self.section()}</section>'

    def bare_text(self) -> str:
        name = self.random.choice(["div", "span", "section", "center", "font"])
        return self.tag(name, self.some(self.sentence, 1, 4, " "))

    def cells(self) -> str:
        """An editor or a page builder wraps every part alike, in classes that say nothing of it."""
        wrappers = [
            " ".join(self.random.choices(_WRAPPERS, k=self.random.randint(1, 6)))
            for _ in range(self.random.randint(1, 5))
        ]

        def cell() -> str:
            inner = self.random.choice([self.section, self.paragraph, self.insert])()
            for names in wrappers:
                inner = f'<div class="{names}">{inner}</div>'
            return inner

        return self.some(cell, 2, 14)

    def card(self) -> str:
        inner = self.tag("h3", self.link(self.phrase(2, 8))) + self.paragraph()
        return self.box("article", inner, "card item product")

    def post(self) -> str:
        inner = self.tag("div", self.phrase(1, 2), "author" * self.classy)
        return self.box("article", inner + self.some(self.paragraph, 1, 3), "post message reply")

    def thread(self) -> str:
        """Replies inside replies, where the discussion is all that the page has."""
        item, listing = self.random.choice([("div", "div"), ("li", "ul"), ("li", "ol")])
        name = self.random.choice(["comment", "reply", "post"]) * self.classy

        def replies(depth: int) -> str:
            def reply() -> str:
                said = self.tag("div", self.some(self.paragraph, 1, 2), name and f"{name}-text")
                deeper = replies(depth + 1) if self.chance(0.75 - depth / 10) else ""
                return self.tag(item, self.tag("div", self.phrase(1, 2)) + said + deeper, name)

            return self.tag(listing, self.some(reply, 1, 2 if depth else 9), name and f"{name}s")

        return replies(0)

    def contents(self) -> str:
        """The front page of a book, which is little else than its table of contents."""
        listing, item = self.random.choice([("ul", "li"), ("ol", "li"), ("dl", "dt")])

        def entries(depth: int) -> str:
            def entry() -> str:
                part = "#part" * (depth > 0 and self.chance(0.4))
                link = f'<a href="chapter.html{part}">{self.phrase(1, 7)}</a>'
                deeper = entries(depth + 1) if self.chance(0.7 - depth / 2) else ""
                return self.tag(item, link) + (deeper and f"<dd>{deeper}</dd>")

            return self.tag(listing, self.some(entry, 3, 6 if depth else 16))

        name = self.random.choice(["toc", "toctree-wrapper", "contents", "index"]) * self.classy
        return self.some(self.paragraph, 0, 3) + self.tag("div", entries(0), name)

    def content(self) -> str:
        makers: list[Callable[[], str]] = [
            lambda: self.some(self.paragraph, 1, 2),
            lambda: self.some(lambda: f"<p>{self.phrase(2, 7)}</p>", 1, 4),
            lambda: self.paragraph() + self.insert() + self.some(self.paragraph, 0, 1),
            lambda: self.some(self.paragraph, 3, 9),
            lambda: self.some(self.paragraph, 3, 6) + self.some(self.insert, 1, 3),
            lambda: self.some(self.paragraph, 2, 4) + self.insert() + self.paragraph(),
            lambda: self.some(self.paragraph, 10, 600 if self.chance(0.15) else 40),
            lambda: self.some(self.section, 2, 70 if self.chance(0.15) else 8),
            lambda: self.some(self.named_section, 2, 70 if self.chance(0.15) else 8),
            lambda: self.some(lambda: self.tag("div", self.sentence()), 2, 12),
            lambda: self.some(self.sentence, 2, 12, self.random.choice(["<br>", "<br><br>"])),
            lambda: self.some(lambda: f"<p>{self.phrase(3, 9)} {self.link(self.phrase())}", 5, 30),
            lambda: self.some(self.post, 2, 10),
            self.thread,
            self.cells,
            self.contents,
            lambda: self.some(self.bare_text, 1, 4),
            lambda: self.tag("div", self.some(self.card, 3, 15), "cards grid" * self.classy),
            lambda: self.some(self.insert, 1, 5),
            lambda: self.some(self.paragraph, 0, 1) + self.table(40),
            lambda: (
                self.some(self.paragraph, 0, 1)
                + self.items(
                    lambda: self.link(self.phrase(4, 10)) + f" {self.phrase()}" * self.terse, 30
                )
            ),
        ]
        content = self.random.choice(makers)()
        if self.chance(0.1):
            content += self.tag("section", self.items(self.sentence, 3), "footnotes")
        return content
