"""A site's footer, menus and pop-ups are no content, however much prose they hold."""

import pytest

from adaptive_fetch import extract
from support.pages import PARAGRAPHS, page

PRODUCT = "<h1>Stone-ground flour</h1><p>Milled by the tide, in bags of one kilogram.</p>"
TERMS = "".join(
    f"<h2>Clause {n}</h2><p>The buyer agrees to clause {n}. {PARAGRAPHS[n % 5] * 2}</p>"
    for n in range(40)
)
STORY = "".join(f"<p>{text}</p>" for text in PARAGRAPHS)
MARGINS = {
    "footer": f"<footer><div>{TERMS}</div></footer>",
    "footer with a headline": f"<footer><h1>Terms</h1>{TERMS}<ol><li>One</ol></footer>",
    "footer by its role": f'<div role="contentinfo">{TERMS}</div>',
    "menu": f"<nav><article>{TERMS}</article></nav>",
    "dialog": f'<div role="dialog"><article><h1>Terms of sale</h1>{TERMS}</article></div>',
    "pop-up": f'<div class="popup"><div class="entry-content">{TERMS}</div></div>',
}


@pytest.mark.parametrize("margin", MARGINS.values(), ids=MARGINS)
def test_long_terms_do_not_take_the_place_of_a_short_page(margin):
    html = page(f"<main>{PRODUCT}</main>{margin}", "Stone-ground flour")
    assert extract(html, format="text").content.endswith("in bags of one kilogram.")
    assert "Clause 39" in extract(html, whole_page=True).content


def test_a_pop_up_needs_no_main_to_be_left_out():
    html = page(f'{PRODUCT}<div role="dialog"><div class="entry-content">{TERMS}</div></div>')
    assert extract(html, format="text").content.endswith("in bags of one kilogram.")


BOARD = "<main><h1>Work</h1><p>Three cards are open.</p></main>"
HOLDERS = {
    "a dialog that the title names": f'{BOARD}<div role="dialog"><h2>Mend the gate</h2>{STORY}',
    "a dialog in the content": f'<main><h1>Gate</h1><div role="dialog">{STORY}</div></main>',
    "a dialog on an empty page": f'<main></main><div role="dialog">{STORY}</div>',
    "a dialog with the headline": f'<div class="modal"><h1>Gate</h1>{STORY}</div>',
    "a body that is named so": f'<body class="modal"><h1>Gate</h1>{STORY}',
    "a footer that is never closed": f"<main><h2>Welcome</h2></main><footer><h1>Gate</h1>{STORY}",
    "a menu that is never closed": f'<nav><a href="/">Home</a><main><h1>Gate</h1>{STORY}</main>',
}


@pytest.mark.parametrize("body", HOLDERS.values(), ids=HOLDERS)
def test_content_is_not_taken_for_a_margin(body):
    content = extract(page(body, "Mend the gate | Work")).content
    assert [text for text in PARAGRAPHS if text not in content] == []


@pytest.mark.parametrize(
    "footer", ['<footer><ol><li id="n1">', '<footer class="footnotes"><p id="n1">']
)
def test_a_footer_keeps_the_notes_that_the_content_cites(footer):
    cited = f'<main><h1>Gate</h1>{STORY}<p>It leaked.<sup><a href="#n1">1</a></sup></p></main>'
    assert "Parish accounts." in extract(page(f"{cited}{footer}Parish accounts.")).content
