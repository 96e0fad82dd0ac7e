"""Made-up pages of an API reference: many short, linked blocks and little prose."""

from training.generated.content import Content

_KEYWORDS = ("public", "static", "const", "def", "fn", "function", "class", "void", "async", "type")
_PARTS = ("Parameters", "Returns", "Throws", "Since", "See also", "Default", "Example", "Type")
_SECTIONS = ("Methods", "Fields", "Functions", "Constructors", "Types", "Properties", "Members")
_MEMBERS = "member method function detail item api-entry declaration"


class Reference(Content):
    def name(self) -> str:
        words = self.random.choices(self.words[len(self.words) // 2 :], k=self.random.randint(1, 3))
        return "_".join(words) if self.terse else "".join(map(str.capitalize, words))

    def label(self, labels: tuple[str, ...]) -> str:
        return self.random.choice(labels) if self.script == "english" else self.phrase(1, 2)

    def signature(self, linked: float) -> str:
        def name() -> str:
            return self.link(self.name()) if self.chance(linked) else self.name()

        arguments = self.some(lambda: f"{self.name()}: {name()}", 0, 3, ", ")
        return f"{self.random.choice(_KEYWORDS)} {name()}({arguments})"

    def reference(self) -> str:
        """A summary of members, then each in detail, all in one generator's markup."""
        pick, linked = self.random.choice, self.random.random()
        said, head = pick(["p", "div"]), pick(["div", "h3", "h4", "pre", "p", "dt"])
        code, titled = pick(["code", "span", "b"]), self.chance(0.4)
        member_name = pick(_MEMBERS.split()) * self.classy
        holder = "dl" if head == "dt" else pick(["div", "section", "li"])

        def part() -> str:
            values = self.some(lambda: f"<dd>{self.name()} - {self.phrase()}</dd>", 1, 3)
            return f"<dt>{self.label(_PARTS)}:</dt>{values}"

        def member() -> str:
            title = self.tag("h3", self.name()) * (titled and head[0] != "h")
            signature = self.tag(code, self.signature(linked))
            about = self.some(lambda: self.tag(said, self.sentence()), 0, 2)
            about += self.tag("dl", self.some(part, 1, 3)) * self.chance(0.4)
            about += self.insert() * self.chance(0.1)
            about = self.tag("dd" if head == "dt" else "div", about, "description" * self.classy)
            inner = title + self.tag(head, signature, "signature" * self.classy) + about
            return self.tag(holder, inner, member_name)

        def section() -> str:
            return self.tag("h2", self.label(_SECTIONS)) + self.some(member, 1, 10)

        summary = self.some(self.summary, 1, 2) * self.chance(0.6)
        details = self.some(section, 1, 3) * (not summary or self.chance(0.7))
        return self.some(self.paragraph, 0, 5) + summary + details

    def summary(self) -> str:
        table, row, cell = self.random.choice([("table", "tr", "td"), ("div", "div", "div")])
        flat, typed = table == "div" and self.chance(0.5), self.chance(0.5)  # Flat: a CSS grid.

        def entry() -> str:
            values = [self.random.choice(_KEYWORDS)] * typed
            values += [self.tag("code", self.link(self.name())), self.sentence()]
            cells = "".join(self.tag(cell, value) for value in values)
            return cells if flat else self.tag(row, cells)

        rows = self.tag(table, self.some(entry, 2, 20), "summary" * self.classy)
        return self.tag("section", self.tag("h2", self.label(_SECTIONS)) + rows)

    def listing(self) -> str:
        """Code that is set a line to an element, without <pre>."""
        outer, line = self.random.choice([("div", "<div>{}</div>"), ("table", "<tr><td>{}")])
        linked = self.random.random() / 2
        lines = self.some(lambda: line.format(self.signature(linked)), 3, 40)
        code = self.tag(outer, lines, "code" * self.classy)
        return self.some(self.paragraph, 0, 3) + code + self.some(self.paragraph, 0, 2)

    def content(self) -> str:
        if self.chance(0.1):
            return self.reference() if self.chance(0.8) else self.listing()
        return super().content()
