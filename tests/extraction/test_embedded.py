import html
import json

import pytest

from adaptive_fetch import extract
from support.pages import NAVIGATION, PARAGRAPHS, TITLE, article, page

HTML = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
TEXT = "\n\n".join(PARAGRAPHS)
HEADED = f"{TITLE}\n\n{TEXT}"
POST = {"title": TITLE, "content": HTML}
OTHER = {"title": "Windmills", "content": "<p>A windmill turns its sails to the wind.</p>" * 40}
ROOT = '<div id="root"></div>'


def script(value, attributes='id="__NEXT_DATA__" type="application/json"'):
    return f"<script {attributes}>{json.dumps(value)}</script>"


def json_ld(**more):
    item = {"@type": "NewsArticle", "headline": TITLE, "articleBody": TEXT, **more}
    return script(item, 'type="application/ld+json"')


def flight():
    rows = f'1:I[4,[],""]\n2:T{len(HTML.encode()):x},{HTML}3:'
    rows += json.dumps(["$", "$L1", None, {"post": {"title": TITLE, "body": "$2"}}]) + "\n"
    chunks = (json.dumps([1, chunk]) for chunk in (rows[:200], rows[200:]))
    return "".join(f"<script>self.__next_f.push({chunk})</script>" for chunk in chunks)


RICH_TEXT = [{"type": "paragraph", "children": [{"text": each}]} for each in PARAGRAPHS]
CARRIERS = {
    "json-ld": json_ld(),
    "noscript": f"<noscript>{NAVIGATION}{HTML}</noscript>",
    "next": script({"props": {"pageProps": {"post": POST, "more": [OTHER, OTHER]}}}),
    "one of a list": script({"posts": [OTHER, POST]}),
    "paragraphs": script({"story": {"title": TITLE, "body": PARAGRAPHS}}),
    "rich text": script({"story": {"title": TITLE, "body": RICH_TEXT}}),
    "flight": flight(),
    "nuxt 3": script(
        [["Reactive", 1], {"post": 2, "self": 1}, {"title": 3, "body": 4}, TITLE, TEXT],
        'id="__NUXT_DATA__" type="application/json"',
    ),
    "nuxt 2": "<script>window.__NUXT__=(function(a){return {data:[{post:{id:a,"
    f"title:{json.dumps(TITLE)},body:{json.dumps(HTML)}}}}}]}}}}(1))</script>",
    "state": f"<script>window.__INITIAL_STATE__ = {json.dumps({'post': POST})};</script>",
    "parsed state": f"<script>window.__DATA__=JSON.parse({json.dumps(json.dumps(POST))})</script>",
    "attribute": f'<div data-page="{html.escape(json.dumps({"props": POST}))}"></div>',
}


def text_of(body, **options):
    return extract(page(body, **options), format="text").content


@pytest.mark.parametrize("carrier", CARRIERS)
def test_an_empty_page_gives_what_it_carries(carrier):
    assert text_of(ROOT + CARRIERS[carrier]) == f"{TITLE}\n\n{TEXT}"


@pytest.mark.parametrize("carrier", ["json-ld", "noscript", "next"])
@pytest.mark.parametrize(
    "gate",
    [
        "<p>Subscribe to continue reading.</p>",
        "<p>Bitte melden Sie sich an.</p>",
        '<div class="paywall"></div>',
        '<form><input type="password"></form>',
        '<meta property="article:content_tier" content="locked">',
        '<script src="/paywall.js"></script>',
        script({"isAccessibleForFree": False}, 'type="application/ld+json"'),
        script({"user": {"hasAccess": False}}, 'type="application/json"'),
        script({"isPremium": True}, 'type="application/json"'),
        f"<p>{PARAGRAPHS[0]}</p>",
        "<h1>Page not found</h1>",
    ],
    ids=lambda gate: gate[-45:],
)
def test_nothing_is_uncovered_behind_a_wall(carrier, gate):
    assert PARAGRAPHS[3] not in text_of(ROOT + gate + CARRIERS[carrier])


@pytest.mark.parametrize(
    "carrier",
    [
        script({"posts": [OTHER, {"title": "Dams", "content": HTML}]}),
        script({"i18n": {"terms": {"text": TEXT}}}),
        script({"file": {"content": "QUJD" * 500}}),
        "<noscript>" + "This site needs JavaScript, which your browser lacks. " * 5 + "</noscript>",
    ],
    ids=range(4),
)
def test_other_data_is_not_the_page(carrier):
    assert text_of(ROOT + carrier) == ""


def test_the_body_wins_over_data():
    assert "windmill" not in extract(article(after=script(OTHER | {"title": TITLE}))).content


def test_markdown_in_data_keeps_its_structure():
    body = (
        f"{TEXT}\n\n## Parts\n\n- a [dam](https://example.com/dam)\n- a wheel\n\n```c\na < b\n```"
    )
    content = extract(page(ROOT + script({"title": TITLE, "markdown": body}))).content
    assert content.endswith(body[len(TEXT) :])


@pytest.mark.parametrize(
    "streamed",
    [
        '<main><!--$?--><template id="B:0"></template><p>Loading…</p><!--/$--></main>'
        f'<div hidden id="S:0"><p>{PARAGRAPHS[0]}</p><template id="P:1"></template></div>'
        f'<div hidden id="S:1">{HTML.partition("</p>")[2]}</div><script>$RC("B:0","S:0")</script>',
        '<main><template id="pl-0"></template><p>Loading…</p><!--pl-0--></main>'
        f'<template id="0">{HTML}</template><script>$df("0")</script>',
    ],
    ids=["react", "solid"],
)
def test_streamed_segments_replace_their_fallback(streamed):
    assert text_of(streamed) == TEXT


@pytest.mark.parametrize(
    "work",
    [
        {"@type": "HowTo", "step": [{"text": each} for each in PARAGRAPHS]},
        {
            "@type": "Recipe",
            "recipeInstructions": [{"itemListElement": [{"text": each} for each in PARAGRAPHS]}],
        },
    ],
    ids=["how-to", "recipe"],
)
def test_steps_in_json_ld(work):
    assert text_of(ROOT + script(work | {"name": TITLE}, 'type="application/ld+json"')) == HEADED


@pytest.mark.parametrize("slot", ["<noscript id=afshopph0></noscript>", "<i id=afshopph0>Wait</i>"])
def test_a_hidden_fragment_is_read_only_where_a_slot_awaits_it(slot):
    fragment = '<div id="afshop0" style="display:none"><p>This came late.</p></div>'
    placed = extract(f"<main>{HTML}{slot}<p>The end.</p></main>{fragment}").content
    assert placed == f"{TEXT}\n\nThis came late.\n\nThe end."
    assert extract(f"<main>{HTML}</main>{fragment}").content == TEXT


def nested_list(depth):
    node = {"text": "Innermost"}
    for _ in range(depth):
        node = {"type": "list", "children": [{"type": "list-item", "children": [node]}]}
    return script({"story": {"title": TITLE, "body": [*RICH_TEXT, node]}})


def test_deeply_nested_rich_text_is_read_whole_or_not_at_all():
    assert text_of(ROOT + nested_list(20)).endswith("Innermost")
    assert text_of(ROOT + nested_list(40)) == ""


def test_no_streamed_segment_is_lost_among_thousands():
    slots = "".join(f'<template id="P:{n:x}"></template>' for n in range(2010))
    segments = "".join(f'<div hidden id="S:{n:x}"><p>Part {n}</p></div>' for n in range(2010))
    content = extract(f"<main>{slots}</main>{segments}", format="text", whole_page=True).content
    assert content.split("\n\n") == [f"Part {n}" for n in range(2010)]


def test_a_character_reference_of_thousands_of_digits_is_replaced():
    assert text_of(ROOT + json_ld(articleBody=f"{TEXT} &#{'1' * 5000};")).endswith("\ufffd")


def test_a_page_inside_noscript_loses_its_own_boilerplate():
    links = "".join(f'<li><a href="/t/{n}">Another topic, number {n}</a>' for n in range(8))
    related = f'<div class="related"><h3>Related topics</h3><ul>{links}</ul></div>'
    assert text_of(f"{ROOT}<noscript><div>{HTML}</div>{related}</noscript>") == HEADED


def test_streamed_segments_that_nest_deeper_than_the_parser_does_are_all_read():
    segment = '<div hidden id="S:{0:x}"><b>Part {0}<template id="P:{1:x}"></template></b></div>'
    segments = "".join(segment.format(n, n + 1) for n in range(1200))
    html = f'<main><template id="P:0"></template></main>{segments}'
    assert extract(html, whole_page=True).content.count("Part") == 1200


def after_the_text(body):
    data = script({"post": {"title": TITLE, "body": body}}).replace("</div", "<\\/div")
    return extract(page(ROOT + data)).content.partition(f"{TEXT}\n\n")[2]


@pytest.mark.parametrize(
    "markdown",
    [
        "| a | b |\n| --- | --- |\n| 1 | 2 |",
        "- one\n  - nested\n- two",
        "```c++\nint a;\n```\n\nThe end.",
        "## Parts\n\nA *soft* `List<int>` and `<b>tag</b>`.",
    ],
)
def test_markdown_in_data_is_read_as_markdown(markdown):
    assert after_the_text(f"{TEXT}\n\n{markdown}") == markdown


DAM = "https://example.com/dam"


def paragraph(node):
    return {"type": "paragraph", "children": [node]}


def leaf(text, **more):
    return {"type": "text", "text": text, **more}


@pytest.mark.parametrize(
    ("node", "markdown"),
    [
        ({"type": "p", "content": [leaf("a"), {"type": "hardBreak"}, leaf("b")]}, "a  \nb"),
        ({"type": "codeBlock", "content": [leaf("<div>a</div>")]}, "```\n<div>a</div>\n```"),
        ({"_type": "code", "code": "if a:\n    # b"}, "```\nif a:\n    # b\n```"),
        ({"type": "p", "children": [leaf("a "), {"type": "code", "text": "b"}]}, "a `b`"),
        ({"type": "element", "tag": "p", "children": [leaf("a "), leaf("b")]}, "a b"),
        ({"type": "paragraph", "data": {"text": "<i>a</i> &amp; b"}}, "*a* & b"),
        ({"type": "list", "data": {"items": ["a", "b"]}}, "- a\n- b"),
        ({"style": "normal", "listItem": "bullet", "children": [leaf("a")]}, "- a"),
        ({"heading": "Gates", "body": "They shut."}, "## Gates\n\nThey shut."),
        ({"rows": [["a", "b"], ["1", "2"]]}, "| a | b |\n| --- | --- |\n| 1 | 2 |"),
        (paragraph({"type": "link", "url": DAM, "children": [leaf("a")]}), f"[a]({DAM})"),
        (paragraph(leaf("a", marks=[{"type": "link", "attrs": {"href": DAM}}])), f"[a]({DAM})"),
        (
            paragraph({"nodeType": "hyperlink", "data": {"uri": DAM}, "content": [leaf("a")]}),
            f"[a]({DAM})",
        ),
        (paragraph({"type": "link", "url": "javascript:go()", "children": [leaf("a")]}), "a"),
        ({"root": {"children": [{"type": "paragraph", "children": [leaf("a")]}]}}, "a"),
    ],
)
def test_rich_text_keeps_its_words_and_their_shape(node, markdown):
    assert after_the_text([*RICH_TEXT, node]) == markdown


def test_the_record_with_the_fuller_title_is_the_page():
    data = script(
        {"post": POST | {"title": f"{TITLE}, part 2"}, "series": [OTHER | {"title": TITLE}]}
    )
    assert text_of(ROOT + data, title=f"{TITLE}, part 2").endswith(TEXT)


@pytest.mark.parametrize(
    "data",
    [{"featuredPost": OTHER}, {"site": {"about": OTHER}}, {"post": OTHER | {"slug": "wind"}}],
)
def test_the_only_record_may_still_be_another_page(data):
    head = '<link rel="canonical" href="https://example.com/tide-mills">'
    assert text_of(ROOT + script(data), title="Acme", head=head) == ""


@pytest.mark.parametrize(
    "carrier",
    [script({"post": POST | {"slug": "mills"}}), json_ld(url="https://example.com/blog/mills/")],
    ids=["data", "json-ld"],
)
def test_a_shell_that_serves_every_address_gives_its_record_only_at_its_own(carrier):
    head = '<link rel="canonical" href="https://example.com/blog/mills">'
    shell = page(ROOT + carrier, title="Acme", head=head)
    assert TEXT in extract(shell, url="https://example.com/blog/mills/?ref=feed").content
    for alias in ("p/8812", "blog/Mills.html"):
        assert TEXT in extract(shell, url=f"https://example.com/{alias}").content
    assert extract(shell, url="https://example.com/blog/dams").content == ""


def test_a_list_leaves_the_other_lines_of_a_text_paragraphs():
    body = "\n".join(["- a dam", *PARAGRAPHS])
    assert extract(page(ROOT + json_ld(articleBody=body))).content.endswith(f"- a dam\n\n{TEXT}")


@pytest.mark.parametrize(
    "window",
    [
        f'<iframe %s srcdoc="{html.escape(HTML)}"></iframe>',
        f"<textarea %s readonly>{TEXT}</textarea>",
    ],
    ids=["frame", "field"],
)
def test_a_page_that_is_only_a_frame_or_a_field(window):
    def shows(markup):
        return all(paragraph in extract(markup).content for paragraph in PARAGRAPHS)

    assert shows(page(f"<h1>{TITLE}</h1>{window % ''}"))
    lead = "The miller sent us this account of his working day, and we print it whole."
    assert lead in extract(page(f"<h1>{TITLE}</h1><p>{lead}</p>{window % ''}")).content
    assert shows(page(f"<h1>{TITLE}</h1><p>{lead}</p>{window % ''}"))
    assert not shows(page(f"<h1>{TITLE}</h1>{window % 'hidden'}"))
    assert not shows(page(f"<h1>{TITLE}</h1><p>Subscribe to continue reading</p>{window % ''}"))


def test_a_page_inside_a_drawing():
    drawing = f"<svg><foreignObject><h1>{TITLE}</h1>{HTML}</foreignObject></svg>"
    assert extract(page(drawing), format="text", whole_page=True).content == HEADED
