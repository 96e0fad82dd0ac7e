"""What the model keeps above the headline. Here it is made to keep all but the links."""

import numpy as np
import pytest

from adaptive_fetch import extract
from adaptive_fetch.extraction.html.model import Model
from support.pages import NAVIGATION, PARAGRAPHS, TITLE, article

BANNER = "<div><p>Enjoy free delivery on every sack of flour until the end of the month.</p></div>"
CONTENTS = "".join(f'<li><a href="#part-{n}">Part {n}</a></li>' for n in range(8))


@pytest.fixture(autouse=True)
def credulous_model(monkeypatch):
    def chances(_, outline, about):
        return np.array([0.01 if it.linked else 0.95 for it in outline.blocks], np.float32)

    monkeypatch.setattr(Model, "chances", chances)


def test_a_banner_above_the_menu_is_dropped():
    content = extract(article(before=BANNER)).content
    assert content.startswith(f"# {TITLE}") and PARAGRAPHS[-1] in content


@pytest.mark.parametrize(
    "html",
    [
        article(before=BANNER).replace(NAVIGATION, ""),
        article(before=BANNER).replace(NAVIGATION, f"<ul>{CONTENTS}</ul>"),
        article(before=BANNER * 10),
    ],
    ids=["with no menu below it", "above a table of contents", "too long for a banner"],
)
def test_other_text_above_the_headline_is_kept(html):
    assert "free delivery" in extract(html).content
