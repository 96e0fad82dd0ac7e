import json

import pytest

from adaptive_fetch.extraction.documents.feeds import parse_feed
from documents.reading import fetch, read

pytestmark = pytest.mark.anyio

RSS = """<?xml version="1.0"?><?xml-stylesheet href="feed.xsl"?><!-- <html> -->
<rss version="2.0"><channel><title>Mills</title><description>On tides</description>
<image><title>Logo</title></image>
<item><title>Dams &amp; gates</title><link>/posts/dams</link>
<author>miller@example.com (A. Miller)</author><pubDate>Tue, 05 Mar 2024 10:15:00 GMT</pubDate>
<description>An excerpt.</description>
<content:encoded><![CDATA[<h1>Oak</h1><p>See <a href="ponds">ponds</a>.</p>]]></content:encoded>
</item></channel></rss>"""
RDF = """<rdf:RDF><channel><title>Mills</title><description>On tides</description></channel>
<item><title>Dams &#38; gates</title><link>https://example.com/posts/dams</link>
<dc:creator>A. Miller</dc:creator><dc:date>2024-03-05</dc:date>
<description>&lt;h1>Oak&lt;/h1>&lt;p>See &lt;a href="ponds">ponds&lt;/a>.</description>
</item></rdf:RDF>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Mills</title>
<subtitle>On tides</subtitle><author><name>A. Miller</name></author>
<entry><title type="html">Dams &amp;amp; &lt;b>gates&lt;/b></title>
<link rel="replies" href="/comments"/><link href="/posts/dams"/>
<updated>2024-03-05T10:15:00Z</updated><content type="xhtml">
<div xmlns="http://www.w3.org/1999/xhtml"><h1>Oak</h1><p>See <a href="ponds">ponds</a>.</p></div>
</content></entry></feed>"""
ITEM = {
    "url": "/posts/dams",
    "title": "Dams & gates",
    "date_published": "2024-03-05T10:15:00Z",
    "authors": [{"name": "A. Miller"}],
    "content_html": '<h1>Oak</h1><p>See <a href="ponds">ponds</a>.</p>',
}
JSON = {"version": "https://jsonfeed.org/version/1.1", "title": "Mills", "description": "On tides"}
LIST = """# Mills

On tides

## [Dams & gates](https://example.com/posts/dams)

2024-03-05 · A. Miller

### Oak

See [ponds](https://example.com/posts/ponds)."""


def entries(items, prolog=""):
    xml = f"{prolog}<rss><channel>{items}</channel></rss>"
    return parse_feed(xml.encode(), url="https://example.com/").entries


@pytest.mark.parametrize("content_type", ["application/xml", "text/html", "text/plain", None])
@pytest.mark.parametrize(
    "body",
    [RSS, RDF, ATOM, json.dumps(JSON | {"items": [ITEM]})],
    ids=["RSS", "RDF", "Atom", "JSON"],
)
def test_every_format_gives_the_same_list(body, content_type):
    page = read(body, content_type)
    assert (page.kind, page.title, page.content) == ("feed", "Mills", LIST)


async def test_a_feed_as_text_keeps_its_links(site):
    result = await fetch(site.add("/feed", RSS, content_type="application/rss+xml"), format="text")
    assert result.ok and f"{site.url}/posts/dams" in result.content and "#" not in result.content


def test_what_templates_get_wrong_is_mended():
    [entry] = entries(
        "<item><title>Q&A:&nbsp;1 < 2 &mdash; Vec&lt;T&gt;\x0b</title>"
        "<link>/p?a=1&copy=2</link><description><p>Not <b>escaped</b></p></description></item>",
        "\n\n<?xml version='1.0'?>",
    )
    assert (entry.title, entry.link) == ("Q&A: 1 < 2 — Vec<T>", "https://example.com/p?a=1&copy=2")
    assert entry.summary == "<p>Not <b>escaped</b></p>"


def test_unescaped_html_that_is_not_xml_costs_no_entry():
    found = entries(
        "<item><description>a<br>b<img src=x></description></item><item><title>Next</title></item>"
    )
    assert [(each.summary, each.title) for each in found] == [
        ("a<br>b<img src=x>", ""),
        ("", "Next"),
    ]


@pytest.mark.parametrize("rest", ["<item><title>Cut", "<item>" + "<a>" * 5000])
def test_a_broken_feed_keeps_its_whole_entries_and_warns(rest):
    page = read(RSS.replace("</channel></rss>", rest))
    assert (page.content, page.partial) == (LIST, True) and "after entry 1" in page.warnings[0]


@pytest.mark.parametrize("root", ["rss", "notes"])
async def test_no_entity_is_expanded_or_fetched(site, tmp_path, root):
    (secret := tmp_path / "secret").write_text("from the disk")
    growing = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    xml = (
        f'<!DOCTYPE {root} SYSTEM "{site.url}/dtd" [<!ENTITY e0 "<b>ha</b>">{growing}'
        f'<!ENTITY disk SYSTEM "{secret.as_uri()}"><!ENTITY web SYSTEM "{site.url}/entity">]>'
        f"<{root}><channel><item><title>&disk; &web; &e9;</title></item></channel></{root}>"
    )
    result = await fetch(site.add("/a", xml, content_type="text/xml"), format="text")
    assert "&disk; &web; &e9;" in result.content and site.paths == ["/a"]


def test_atom_text_is_not_html():
    atom = ATOM[: ATOM.index("<content")] + "<content>Use &lt;div> here.</content></entry></feed>"
    assert read(atom, format="text").content.endswith("Use <div> here.")


def test_a_podcast_links_its_file_and_no_script():
    [entry] = entries('<item><link>javascript:go()</link><enclosure url="/1.mp3"/></item>')
    assert (entry.link, entry.enclosure) == ("", "https://example.com/1.mp3")


def test_json_feed_items_of_the_wrong_shape_cost_nothing_else():
    odd = [None, {"title": 1, "authors": 2, "attachments": [3], "content_text": "a\ud800\0b"}]
    content = read(json.dumps(JSON | {"items": [ITEM, *odd]})).content
    assert content.startswith(LIST) and content.endswith("ab")


def test_other_xml_with_a_feeds_root_is_not_a_feed():
    assert read("<feed><product>Flour</product></feed>", "text/xml").kind == "xml"


@pytest.mark.parametrize(
    ("summary", "shown"),
    [
        ("0:00 Dams\n1:00 Gates", "0:00 Dams\n1:00 Gates"),
        ("&lt;p>Undeclared &lt;b>HTML&lt;/b>&lt;/p>", "Undeclared HTML"),
        ("A Vec&lt;T> of tides", "A Vec<T> of tides"),
    ],
)
def test_a_summary_with_no_type(summary, shown):
    feed = f"<feed><entry><title>Dams</title><summary>{summary}</summary></entry></feed>"
    assert read(feed, "application/atom+xml", format="text").content == f"Dams\n\n{shown}"


@pytest.mark.parametrize(
    ("description", "shown"),
    [
        ("When x&lt;y the gate shuts.", "When x<y the gate shuts."),
        ("A List&lt;String&gt; if a&lt;b and c&gt;d", "A List<String> if a<b and c>d"),
        ("Dams&lt;BR>and gates", "Dams\nand gates"),
        ("Dams &lt;em>and&lt;/em> gates", "Dams and gates"),
        ("Dams &lt;a href='/cut", "Dams"),
    ],
)
def test_a_description_is_html_only_if_it_has_markup(description, shown):
    item = f"<item><title>A</title><description>{description}</description></item>"
    assert read(f"<rss><channel>{item}</channel></rss>", format="text").content == f"A\n\n{shown}"


def test_content_that_is_only_a_picture_does_not_hide_the_summary():
    picture = '<img src="/dam.png" alt="Dam">'
    rss = RSS.replace('<h1>Oak</h1><p>See <a href="ponds">ponds</a>.</p>', picture)
    item = ITEM | {"content_html": picture, "summary": "An excerpt."}
    for body in (rss, json.dumps(JSON | {"items": [item]})):
        assert read(body).content.endswith("![Dam](https://example.com/dam.png)\n\nAn excerpt.")
