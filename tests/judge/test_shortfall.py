"""A page that shows less than its own data speaks of is no strong content."""

import json

import pytest

from documents import pdfs
from documents.reading import fetch
from support.pages import NAVIGATION, PARAGRAPHS, article, page

WITHHELD = [f"The ledger for year {n} names the buyers of each sack of flour." for n in range(30)]
OPENING = PARAGRAPHS[:4]


def data(*works):
    return f'<script type="application/ld+json">{json.dumps(works)}</script>'


@pytest.mark.parametrize(
    ("works", "ending", "reason"),
    [
        ([{"articleBody": " ".join(OPENING + WITHHELD)}], "", "uncertain"),
        ([{"recipeInstructions": [{"text": each} for each in WITHHELD]}], "", "uncertain"),
        ([{"wordCount": 1200}], " Then the miller went…", "uncertain"),
        ([{"isAccessibleForFree": False}], f" {PARAGRAPHS[4]} As one wrote:", "uncertain"),
        ([{"articleBody": "".join(f"&lt;p&gt;{it}&lt;/p&gt;" for it in OPENING)}], "", "ok"),
        ([{"articleBody": " ".join(WITHHELD)}] * 2, "", "ok"),
        ([{"wordCount": 1200}], "", "ok"),
        ([{"wordCount": "130"}], " And so it went on…", "ok"),
    ],
)
def test_a_teaser_without_a_notice(verdict, works, ending, reason):
    paragraphs = [*OPENING[:-1], OPENING[-1] + ending]
    assert verdict(article(head=data(*works), paragraphs=paragraphs)).reason == reason


@pytest.mark.parametrize(
    ("ending", "reason"),
    [
        ('<p><a href="https://example.org/a">Read the full article</a></p>', "uncertain"),
        ('<p>Read the full article</p><p><a href="/join">Subscribe</a></p>', "paywall"),
        ("", "ok"),
    ],
)
def test_an_excerpt_is_no_paywall_until_something_is_for_sale(verdict, ending, reason):
    assert verdict(article(paragraphs=PARAGRAPHS[:2], extra=ending)).reason == reason


@pytest.mark.anyio
async def test_the_rest_is_not_read_out_of_the_data(site):
    head = data({"articleBody": " ".join(OPENING + WITHHELD)})
    result = await fetch(site.add("/", article(head=head, paragraphs=OPENING)))
    assert (result.verdict, "ledger" in result.content) == ("weak_ok", False)


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("body", "is_followed"),
    [
        ('<iframe src="/a.pdf#view=fit"></iframe>', True),
        (f'{NAVIGATION}<h1>Report</h1><embed type="application/pdf" src="a.pdf">', True),
        ('<object data="a.pdf"><embed src="a.pdf"><p>Your browser shows no PDF.</object>', True),
        ('<iframe src="/a.pdf"></iframe><iframe src="/b.pdf"></iframe>', False),
        ('<h1>Report</h1><p>It is out today.</p><iframe src="/a.pdf"></iframe>', False),
        ('<h1>Report</h1><iframe hidden src="/a.pdf"></iframe>', False),
        ('<iframe src="/web/viewer.html?file=%2Fa.pdf"></iframe>', True),
    ],
)
async def test_a_page_that_is_only_a_viewer_gives_its_pdf(site, body, is_followed):
    document = pdfs.pdf(pdfs.lines(WITHHELD[:9]))
    site.add("/a.pdf", document, content_type="application/pdf")
    viewer = '<button>Zoom in</button><div id="viewer" class="pdfViewer"></div>'
    site.add("/web/viewer.html", page(f'{viewer}<script src="viewer.js"></script>'))
    result = await fetch(site.add("/", page(body)))
    assert (WITHHELD[0] in result.content) is is_followed
    assert result.final_url.endswith("/") is not is_followed
