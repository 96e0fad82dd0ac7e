"""What plainly belongs to the content stays with it, whatever the model says of single blocks."""

# ruff: noqa: E501  (A sample of markup reads best on one line.)

import numpy as np
import pytest

from adaptive_fetch import extract
from adaptive_fetch.extraction.html import model as models
from adaptive_fetch.extraction.html import parse, read_document
from support.pages import NAVIGATION, PARAGRAPHS

ONE, TWO, THREE = (f"<p>{text}</p>" for text in PARAGRAPHS[:3])
LINKS = "".join(f'<li><a href="/{n}">Acme {n}</a>' for n in range(30))
FRAMES = {
    "bare": "{}",
    "tiny": '<nav><a href="/">Acme</a></nav>{}<footer>© Acme</footer>',
    "full": f"<nav><ul>{LINKS}</ul></nav><main><article>{{}}</article></main><aside><ul>{LINKS}</ul></aside>",
}
CONTENTS = {
    "aside": f"{ONE}<aside>Mind the KEPT gate.</aside>{TWO}",
    "note with links": f'{ONE}<aside class="note"><p>These mills still grind on most days of the summer, and all of them welcome visitors: {"<a href=/m>KEPT</a>, " * 6}</p></aside>{TWO}',
    "header of a section": f"{ONE}<section><header><h4>KEPT gates</h4></header>{TWO}</section>",
    "announced links": f'{ONE}<p>Two of them still work:</p><ul><li><a href="/a">KEPT one</a><li><a href="/b">KEPT two</a></ul>{TWO}',
    "Sphinx footnote": f'<p>{PARAGRAPHS[0]}<a class="footnote-reference" href="#f">[1]</a></p>{TWO}<aside class="footnote brackets" id="f"><span>[1]</span><p><a href="/s">KEPT</a></p></aside>',
    "Docutils footnote": f'<p>{PARAGRAPHS[0]}<a class="brackets" href="#f">[1]</a></p>{TWO}<aside class="footnote-list brackets"><aside class="footnote brackets" id="f"><span>[1]</span><p>KEPT</p></aside></aside>',
    "DocBook footnote": f'<p>{PARAGRAPHS[0]}<a href="#f"><sup>[1]</sup></a></p>{TWO}<div class="footnotes"><hr><div id="f" class="footnote"><p>KEPT</p></div></div>',
    "box with anchors": f'<div>{PARAGRAPHS[0]}</div><div class="sidebar">{"<a id=term></a>" * 8}<div>KEPT {PARAGRAPHS[2]}</div></div><div>{PARAGRAPHS[1]}</div>',
    "reference": f"{ONE}<h2>Methods</h2>"
    + "".join(
        f'<section><h3>{name}</h3><div><code>public <a href="/t">Tide</a> {name}(int KEPT)</code></div><div>Works the KEPT gate.</div><dl><dt>Returns:<dd>the KEPT level</dl></section>'
        for name in ("open", "shut", "drain", "fill")
    ),
    "box of facts": f'{ONE}<aside class="factbox"><h3>KEPT facts</h3><ul><li>Built in KEPT<li>210 metres</ul></aside>{TWO}',
    "last sections": f'<h2 id="gates">Gates</h2>{ONE}{TWO}<h2 id="see-also">See also</h2><ul><li><a href="/a">KEPT one</a><li><a href="/b">KEPT two</a></ul><h2 id="licence">Licence</h2><p><a href="/mit">KEPT</a></p>',
    "note after a table": f'{ONE}<table><tr><th>Gate<th>Width<tr><td>North<td>2 m</table><aside class="box--note"><p>KEPT</p><p>Others may be KEPT.</p></aside>',
    "section named like a menu": f'<section>{ONE}</section><section id="sidebar"><h2>KEPT bar</h2><p>The KEPT bar opens on the left.</p></section><section>{TWO}</section>',
}


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("name", CONTENTS)
def test_parts_of_the_content(name, frame):
    content = extract(FRAMES[frame].format(f"<h1>Mills</h1>{CONTENTS[name]}")).content
    assert content.count("KEPT") == CONTENTS[name].count("KEPT")
    assert "Acme" not in content


def test_an_unclosed_anchor_does_not_turn_the_text_into_links():
    page = parse(f'<h2><a id="gates"/>Gates</h2>{ONE}<p><a href="/">Home</a></p>')
    model = Doubting()
    read_document(page, None, "text", model=model)
    assert [block.linked for block in model.blocks] == [0, 0, 4]


def test_content_in_a_layout_with_the_class_of_a_menu():
    page = f'<h1>Mills</h1><a href="/">Up</a><div class="sidebar"><div>{ONE}{TWO}</div><ul>{LINKS}</ul></div>'
    assert PARAGRAPHS[1] in extract(page).content


class Doubting:
    """A model that doubts the blocks with a question mark, is sure of those with two, and all
    but keeps those with a tilde."""

    def chances(self, outline, about):
        self.blocks = outline.blocks
        chances = [
            0.44 if "~" in b.text else (0.95, 0.25, 0.01)[b.text.count("?")] for b in self.blocks
        ]
        return np.array(chances, np.float32)

    def confidence(self, expected):
        return expected


def chosen(body, menu=NAVIGATION):
    lead = "".join(f"<div><p>Mill {n}</p><p>{PARAGRAPHS[0]} {n}</p></div>" for n in range(12))
    return read_document(parse(menu + lead + body), None, "markdown", model=Doubting()).content


@pytest.mark.parametrize(
    "body",
    [
        f"<div>Advert??</div><h2>Gates?</h2><h3>Wooden?</h3>{ONE}",
        f"<dl><dt>Sluice?<dd>{PARAGRAPHS[1]}<dt>Depth<dd>14?</dl>",
        f"{ONE}<p>Or?</p>{TWO}",
        f"{ONE}<table><tr><th>Mill?<th>Year?<tr><td>Eling?<td>1785?</table>{TWO}",
        "".join(
            f'<div><div><a class="username" href="/u">{name}?</a></div><div>Reply??</div>{post}</div>'
            for name, post in (("ann", ONE), ("bob", TWO))
        ),
        f"{ONE}<div>Advert??</div><h2>Mills?</h2><table>{'<tr><td><a href=/e>Eling?</a><td>1785?' * 3}</table><div>Edit??</div>{TWO}",
        f"{ONE}<div>Print??</div><h2>Ingredients?</h2><ul><li>500 g of flour?<li>2 eggs?</ul><div>Shop??</div>{TWO}",
        f"<div>Reply??</div><div><p>Does the wheel at Eling turn on a neap tide too?</p></div><div>Reply??</div><div>{TWO}</div>",
        f"{ONE}<div>Copy??</div><pre>wheel = mill.wheel if tide.is_low else None  # why?</pre><div>Run??</div>{TWO}",
        f'{ONE}<aside class="box box--tip"><p>Tip?</p><div><p>Mind the gate?</p></div></aside><div>Ad??</div>',
    ],
    ids=[
        "headings",
        "terms",
        "paragraph",
        "table",
        "authors",
        "far table",
        "list",
        "post",
        "code",
        "note",
    ],
)
def test_doubted_blocks_that_go_with_kept_ones(body):
    content = chosen(body)
    assert content.count("?") == body.replace("??", "").count("?")


@pytest.mark.parametrize(
    "body",
    [
        f"{ONE}<div>Ad??</div><h2>More?</h2><ul><li><a href=/a>Wind mills?</a><li><a href=/b>Dams?</a></ul><div>Ad??</div>{TWO}",
        f"{ONE}<div>Ad??</div><table><tr><td>Monday?<td>9 to 5?<tr><td>Sunday?<td>Closed?</table>",
        f"<div>Ad??</div><section><div><p>Would you like our letter about mills, once a month?</p></div></section><div>Ad??</div><div>{TWO}</div>",
    ],
    ids=["links", "table after the end", "box"],
)
def test_doubted_blocks_that_do_not(body):
    assert "?" not in chosen(body)


@pytest.mark.parametrize(
    ("box", "stays"),
    [
        ('<div class="signature">SIGNED</div>', False),
        ('<aside class="message-signature"><p>SIGNED</p><p>My mills: three</p></aside>', False),
        ('<div class="signature"><code>SIGNED(tide)</code></div>', True),
        ('<div class="has-signature">SIGNED</div>', True),
    ],
)
def test_posts_lose_their_signatures(box, stays):
    posts = [
        f'<div><div><a class="username" href="/u">{name}</a></div>{post}{box}</div>'
        for name, post in (("ann", ONE), ("bob", TWO))
    ]
    assert ("SIGNED" in chosen("".join(posts))) == stays
    assert "SIGNED" in chosen(posts[0])  # Alone, it may be a letter's.


def section(name, text):
    return f'<section id="{name.lower().replace(" ", "-")}"><h2>{name}</h2><p>{text}</p></section>'


@pytest.mark.parametrize(
    ("ending", "stays"),
    [
        ("<h2>Results</h2><ul><li>LAST??<li>Other??</ul>", True),
        ("<h2>More stories</h2><ul><li><a href=/a>LAST??</a><li><a href=/b>Other??</a></ul>", False),
        ("<p>Two mills still work:</p><ul><li><a href=/a>LAST??</a><li>Other??</ul>", True),
        ("<p>Share:</p><ul><li><a href=/a>LAST??</a><li>Other??</ul>", False),
        ("<h2>Sources</h2><ul><li><a href=/a>LAST??</a><li><a href=/b>Other??</a></ul>", True),
        ("<p>LAST, for example??:</p><pre>mill --tide</pre>", True),
        (section("Header", "It is on top.") + section("Footer", "LAST??"), True),
        (ONE + section("Footer", "LAST??"), False),
    ],
)  # fmt: skip
def test_the_end_of_the_content(ending, stays):
    assert ("LAST" in chosen(ending)) == stays


@pytest.mark.parametrize(
    ("box", "stays"),
    [
        ('<div class="ad">BOX of flour, half price.</div>', False),
        ('<div class="wide ad-slot"><img src="/BOX.png"><p>Advertisement</p></div>', False),
        ('<form class="newsletter"><p>News of the BOX each week.</p><input></form>', False),
        ('<div class="modal" aria-hidden="true">BOX of flour, half price.</div>', False),
        ('<div class="share"><a href="/s">Share this BOX</a></div>', False),
        ('<article><nav><a href="/1">Previous BOX</a> <a href="/3">Next</a></nav></article>', False),
        ('<div class="newsletter">Subscribe to our BOX.</div>', False),
        ('<div class="newsletter">Dear members, the BOX has moved.</div>', True),
        ('<h1>For sale</h1><div class="ad">A BOX of oak with iron bands, which has held flour for sixty years. Ten pounds.</div>', True),
        ('<p class="related">The <a href="/b">BOX was rebuilt in that way</a> in 1982.</p>', True),
        ('<p>You need these files:</p><ul class="related-links"><li><a href="/b">BOX</a></ul>', True),
        ('<div class="share">The BOX has 12% of the market.</div>', True),
        ('<section id="newsletter"><h2>Newsletter</h2><p>The BOX sends it.</p></section>', True),
        ('<p>The BOX dates from 1086 <span class="ad">AD</span>.</p>', True),
        (f'<div class="sponsored"><p>BOX</p>{ONE}{TWO}{THREE}{ONE}</div>', True),
    ],
)  # fmt: skip
def test_a_box_that_says_what_it_is(box, stays):
    assert ("BOX" in chosen(box + TWO)) == stays


def test_small_advertisements_are_the_content_of_their_page():
    assert chosen(f'<div class="ad">{PARAGRAPHS[1]}</div>' * 20).count(PARAGRAPHS[1]) == 20


def test_a_page_with_no_site_around_it_keeps_what_is_doubted_amid_it():
    doubted, junk = f"<div>Appendix?</div>{ONE}", f"<div>{'Advert ' * 100}??</div>"
    content = chosen(f"{doubted}<div>Share?</div>", menu="")
    assert "Appendix?" in content and "Share?" not in content
    assert "Appendix?" not in chosen(doubted + junk, menu="")
    assert "Appendix?" not in chosen(doubted)


def test_a_gap_that_only_just_missed_is_closed():
    assert "about ~5" in chosen(f"<div>about ~5</div>{ONE}")
    assert "about ~5" not in chosen(f"<div>about ~5</div><div>Advert??</div>{ONE}")


def test_lists_that_hold_the_content_do_not_vote_each_other_out():
    doubted = "".join(f"<li>{PARAGRAPHS[2]} {n}??" for n in range(4))
    page = parse(f"<ul><li>{PARAGRAPHS[0]}{doubted}</ul><ul><li>{PARAGRAPHS[1]}{doubted}</ul>")
    content = read_document(page, None, "text", model=Doubting()).content
    assert PARAGRAPHS[0] in content or PARAGRAPHS[1] in content


def test_classes_that_mislead_the_model_cost_no_text():
    def cell(inner):
        for name in ("RenderedOutput", "InputArea Cell-inputArea", "Cell-inputWrapper", "Cell"):
            inner = f'<div class="jp-{name} jp-Notebook-cell jp-Editor jp-Collapser">{inner}</div>'
        return inner

    cells = [f"<h1>Mills</h1>{ONE}", "<pre>print(tide)</pre>", TWO, "<pre>mill.turn()</pre>", THREE]
    content = extract(f"<main>{''.join(map(cell, cells))}</main>").content
    assert all(text in content for text in (*PARAGRAPHS[:3], "print(tide)", "mill.turn()"))


@pytest.mark.parametrize(("odds", "looks"), [(4, 1), (-4, 2)])
def test_a_model_in_doubt_looks_again_without_the_classes(monkeypatch, odds, looks):
    words = []

    def judge_blocks(page, _):
        words.append(np.count_nonzero(page.markup))
        return [np.full((len(page.size), 1), odds if len(words) == 1 else 4, np.float32)]

    monkeypatch.setattr(models, "judge_blocks", judge_blocks)
    assert PARAGRAPHS[0] in extract(f'<div class="widget">{ONE}</div><br>').content
    assert len(words) == looks
    assert words == sorted(set(words), reverse=True)


def test_a_heading_goes_with_what_it_heads():
    assert chosen(f"{ONE}<h2>Related</h2><div>Ten mills??</div>").endswith(PARAGRAPHS[0])


def test_a_book_keeps_its_doubted_chapters():
    book = "".join(f"<p>{n} {PARAGRAPHS[1] * 10}</p>" for n in range(150))
    assert "Appendix?" in chosen(f"{book}<div>Appendix?</div>")
    assert "Appendix?" not in chosen("<div>Appendix?</div>")


def test_fillers_controls_and_doubled_pictures_are_left_out():
    picture = '<div><img src="/a.jpg" alt="Mill"></div>'
    control = '<div class="bbCodeBlock-expandLink"><a>Click to expand...</a></div>'
    content = extract(f"{ONE}<p>&zwj;</p>{picture * 2}<hr><hr>{TWO}{control}{THREE}").content
    assert content.split("\n\n") == [PARAGRAPHS[0], "![Mill](/a.jpg)", "***", *PARAGRAPHS[1:3]]


def test_a_simple_page_does_not_end_with_its_share_link():
    page = f'<article><div><h1>Mills</h1>{ONE}{TWO}</div><div class="share"><a href="//t.example">Share on Acme</a></div></article>'
    assert extract(FRAMES["full"].format(page)).content.endswith(PARAGRAPHS[1])


def test_a_reference_keeps_its_doubted_signatures():
    entry = "<section><div>{}?</div><div><p>Works the gate.</p></div></section>"
    assert (
        chosen("".join(map(entry.format, ["def lift(self)", "def shut(self)"]))).count("def") == 2
    )
    assert "(" not in chosen("".join(map(entry.format, ["Reviews(12)", "Item(s)"])))


def test_each_of_several_articles_keeps_its_title():
    post = '<article><h2><a href="/{0}">Post {0}??</a></h2><p>3 May??</p>{1}</article>'
    assert chosen(post.format(1, TWO) + post.format(2, THREE)).count("Post") == 2


def test_the_routes_of_a_web_api_are_kept_to_the_last():
    route = "<div><div>GET /mills/{0}?</div><div>Gets mill {0}?</div></div>"
    content = chosen("".join(map(route.format, range(3))) + "<div>Made by Acme??</div>")
    assert content.endswith("GET /mills/2?\n\nGets mill 2?")


def test_a_note_stays_under_a_heading():
    note = (
        '<aside class="box box--caution"><p>Caution??</p><div><p>Mind the gate??</p></div></aside>'
    )
    assert "Caution??\n\nMind the gate??" in chosen(f"{ONE}<h2>Gates</h2>{note}<h2>Ponds</h2>{TWO}")


@pytest.mark.parametrize(
    ("title", "stays"), [("Warning??", True), ("<a href=/more>Warning??</a>", False)]
)
def test_a_kept_note_keeps_its_title(title, stays):
    box = f'<div class="callout"><div>{title}</div><div>{TWO}</div></div>'
    assert ("Warning" in chosen(ONE + box + THREE)) == stays


def test_a_short_post_stays_in_its_thread():
    def post(name, text):
        return f'<div><div><a class="username" href="/u">{name}??</a></div><div>Quote??</div>{text}</div>'

    thread = (
        post("ann", ONE) + post("bob", "<p>+1??</p>") + post("cy", TWO) + post("di", "<p>Ta??</p>")
    )
    content = chosen(thread)
    assert "[bob??](/u)\n\n+1??\n\n[cy??]" in content and content.endswith("(/u)\n\nTa??")
    assert "Quote" not in content


def test_the_heading_of_a_table_of_contents_goes_with_its_links():
    links = '<ul><li><a href="#a">Gates??</a><li><a href="#b">Ponds??</a></ul>'
    assert "Contents" not in chosen(f"{ONE}<div><h3>Contents</h3>{links}</div><div>{TWO}</div>")
    assert "Contents" in chosen(f"{ONE}<h3>Contents</h3><ul><li>Flour<li>Salt</ul>{TWO}")


def test_a_marquee_is_read_once():
    band = "<div><p>Stone ground</p><p>Tide powered</p></div>"
    assert chosen(f'{ONE}<div class="marquee">{band * 3}</div>{TWO}').count("Tide powered") == 1
    assert chosen(f'{ONE}<div class="song">{band * 3}</div>{TWO}').count("Tide powered") == 3
    logos = '<div class="marquee"><p><img src="/a.png"></p><p><img src="/b.png"></p></div>'
    assert chosen(ONE + logos + TWO).count(".png") == 2


@pytest.mark.parametrize(("last", "stays"), [("?", True), ("??", False)])
def test_a_series_keeps_in_its_last_box_what_it_keeps_in_the_others(last, stays):
    boxes = [
        f'<div class="change c{n}"><div class="tools">Reply?</div><div class="said">{text}</div></div>'
        for n, text in enumerate([*PARAGRAPHS[:2], f"Fixed{last}"])
    ]
    content = chosen("".join(boxes))
    assert ("Fixed" in content) == stays and "Reply" not in content


def test_a_product_keeps_the_price_under_its_name():
    def offer(price):
        page = parse(f"<title>Flour</title><h1>Flour</h1><div>{price}</div><div>{ONE}{TWO}</div>")
        return read_document(page, None, "text", model=Doubting()).content

    assert "£3.00" in offer('<p class="price">£3.00??</p>')
    assert "£3.00" not in offer('<p class="basket">£3.00??</p>')
