"""The markup of generated manuals: tabs, signatures and the tools beside them."""

# ruff: noqa: E501  (A sample of markup reads best on one line.)

import pytest

from adaptive_fetch import extract
from support.pages import article

ONE, TWO = "<pre>apt install mill</pre>", "<pre>brew install mill</pre>"
TABS = {
    "labels": f'<div><input type="radio"><div class="tabbed-labels"><label>Linux</label><label>macOS</label></div><div class="tabbed-content"><div>{ONE}</div><div>{TWO}</div></div></div>',
    "buttons": f'<div class="tabs"><div class="nav-tabs"><button>Linux</button><button>macOS</button></div><div class="tab-contents"><div>{ONE}</div><div>{TWO}</div></div></div>',
    "roles": f'<div><div><ul role="tablist"><li><a href="#a">Linux</a><li><a href="#b">macOS</a></ul></div><div role="tabpanel">{ONE}</div><div role="tabpanel" hidden>{TWO}</div></div>',
}


def whole(html):
    return extract(html, whole_page=True).content


@pytest.mark.parametrize("whole_page", [False, True])
@pytest.mark.parametrize("name", TABS)
def test_each_tab_heads_its_own_panel(name, whole_page):
    content = extract(
        article(extra=f"{TABS[name]}<p>Then start it.</p>"), whole_page=whole_page
    ).content
    assert "**Linux**\n\n```\napt install mill\n```\n\n**macOS**\n\n```\nbrew install" in content
    assert content.count("Linux") == 1


@pytest.mark.parametrize("panels", [f"<div>{ONE}</div>", ONE + TWO], ids=["too few", "bare code"])
def test_labels_that_cannot_move_stay(panels):
    html = f'<ul class="tabs"><li>Linux<li>macOS</ul><div class="tab-content">{panels}</div>'
    assert whole(html).startswith("- Linux\n- macOS\n\n```\napt install mill\n```")


def test_a_name_in_a_signature_is_not_parted():
    html = (
        '<dl><dt class="sig"><span>mill.</span><span>Plan</span>(<span>**</span><span>more</span>)'
    )
    assert extract(html, format="text").content == "mill.Plan(**more)"


def test_the_tools_beside_an_entry_are_no_text():
    tools = '<a class="src rightside" href="/s">Source</a><a class="anchor" href="#a">§</a>'
    assert whole(f'{tools}<h3><a class="anchor" href="#a">impl Pond</a></h3>') == "### impl Pond"


def test_a_heading_of_several_blocks_heads_once():
    assert whole("<h3>impl Any<div>where T: Sized</div></h3>") == "### impl Any\n\nwhere T: Sized"
