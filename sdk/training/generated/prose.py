"""Made-up words, sentences and markup in one script and one style."""

from collections.abc import Callable, Sequence
from random import Random

_ALPHABETS = {
    "korean": [chr(code) for code in range(0xAC00, 0xD7A3, 29)],
    "chinese": [chr(code) for code in range(0x4E00, 0x6E00, 7)],
    "japanese": [chr(code) for code in (*range(0x3042, 0x3093), *range(0x4E00, 0x5000, 9))],
    "arabic": [chr(code) for code in range(0x627, 0x63B)],
    "russian": [chr(code) for code in range(0x430, 0x450)],
    "hindi": [chr(code) for code in range(0x915, 0x939)],
    "thai": [chr(code) for code in range(0xE01, 0xE2F)],
    "latin": list("aaeeiioubcdfghklmnprstvz"),
}
_UNSPACED = {"chinese": "。", "japanese": "。", "thai": " "}
_ENGLISH = {
    "menu": """Home|About|About us|Contact|Blog|News|Products|Pricing|Docs|Sign in|Log in|Search
        |Archive|Careers|Help|Privacy|Terms|Shop|World|Sport|Subscribe|Privacy policy""",
    "footer": """© 2026 Example Ltd. All rights reserved.|Copyright 2025 The Daily Example
        |Powered by Example|All rights reserved.|Made with care. Terms of use and privacy policy.
    """,
    "cookies": """We use cookies to improve your experience and to analyse our traffic.
        |We and our partners store and access information on your device, such as cookies.
        |By clicking accept you consent to the use of cookies for personalised advertising.
        |This site uses cookies.|You can change your preferences at any time in the settings.""",
    "buttons": "Accept|Accept all|Reject all|Manage preferences|OK|Subscribe|Sign up|Got it",
    "related": "Related articles|More stories|Popular|You may also like|Recent posts|Read next",
    "offer": """Subscribe to our newsletter|Get the latest stories in your inbox every week.
        |Subscribe now for unlimited access.|Already a subscriber? Sign in.""",
    "comments": "Comments|3 comments|Leave a reply|Responses|Top comments|Reader comments",
}


class Prose:
    """The style of one page. `words` are English words, each as often as in running text."""

    def __init__(self, random: Random, words: Sequence[str]) -> None:
        self.random, self.words = random, words
        self.script = random.choice([*_ALPHABETS, *["english"] * 9])
        self.classy = self.chance(0.4)
        self.semantic = self.chance(0.7)
        self.terse = self.chance(0.35)
        # Pages made by a program repeat one sentence, with a number in it or without.
        self.refrain = ""
        self.refrain = self.sentence() if self.chance(0.25) else ""
        self.numbered, self.count = self.chance(0.7), 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def some(self, make: Callable[[], str], least: int, most: int, between: str = "") -> str:
        return between.join(make() for _ in range(self.random.randint(least, most)))

    def word(self) -> str:
        if self.script == "english":
            return self.random.choice(self.words)
        size = self.random.randint(*(1, 3) if len(_ALPHABETS[self.script]) > 99 else (2, 8))
        return "".join(self.random.choices(_ALPHABETS[self.script], k=size))

    def phrase(self, least: int = 1, most: int = 6) -> str:
        return self.some(
            self.word, least, most, "" if self.script in _UNSPACED else " "
        ).capitalize()

    def sentence(self) -> str:
        if self.refrain:
            self.count += 1
            return (
                f"{self.phrase(1, 1)} {self.count}: {self.refrain}"
                if self.numbered
                else self.refrain
            )
        clauses = self.some(lambda: self.phrase(3, 12), 1, 1 if self.terse else 2, ", ")
        return clauses.capitalize() + _UNSPACED.get(self.script, ".")

    def stock(self, kind: str) -> str:
        if self.script != "english" and self.chance(0.9):
            return self.phrase(*(1, 2) if kind in ("menu", "buttons", "related") else (3, 12))
        return self.random.choice(_ENGLISH[kind].split("|")).strip()

    def tag(self, name: str, inner: str, classes: str = "") -> str:
        named = classes and f' {self.random.choice(["class", "class", "id"])}="{classes}"'
        return f"<{name}{named}>{inner}</{name}>"

    def box(self, name: str, inner: str, names: str, *, always_named: bool = False) -> str:
        """A part of the page: a semantic element, a <div> with a telling class, or a bare one."""
        classes = self.random.choice(names.split()) if self.classy or always_named else ""
        return self.tag(name if self.semantic else "div", inner, classes)

    def link(self, text: str) -> str:
        return f'<a href="/{self.random.randrange(999)}">{text}</a>'
