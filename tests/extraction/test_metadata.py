import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adaptive_fetch import extract
from support.pages import page

URL = "https://www.millnews.example/stories/tide"
LOGO = "<header><h1>Gazette</h1></header>"


def ld(value):
    source = value if isinstance(value, str) else json.dumps(value)
    return f'<script type="application/ld+json">{source}</script>'


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def read(head="", body="<p>Text.</p>", title="Tide mills", url=URL):
    return extract(page(body, title, head), url)


@pytest.mark.parametrize(
    ("tab", "head", "body", "title"),
    [
        ("Tide mills | Mill News", "", "", "Tide mills"),
        ("Mill News - Tide mills", "", "", "Tide mills"),
        ("Tide mills – The Gazette", meta("og:site_name", "The Gazette"), "", "Tide mills"),
        ("Tide mills - History - Gazette", "", "<h1>Tide mills</h1>", "Tide mills"),
        ("Tide mills | Gazette", "", "<h1>Gazette</h1>", "Tide mills"),
        ("Tide mills", "", "<h1>TIDE MILLS</h1>", "Tide mills"),
        ("Tide mills", "", '<h1>Tide mills<a href="#t">¶</a></h1>', "Tide mills"),
        ("Tide mills - how they worked", "", "", "Tide mills - how they worked"),
        ("Mills: a history", "", "", "Mills: a history"),
        ("Mill News", meta("og:title", "Tide &amp;amp; time"), "", "Tide & time"),
        ("조력 방앗간 : 밀뉴스", meta("og:site_name", "밀뉴스"), "", "조력 방앗간"),
        ("Mill News", "", "", "Mill News"),
        ("潮汐磨坊的历史_海城网", "", "", "潮汐磨坊的历史"),
        ("The tide_table module", "", "", "The tide_table module"),
        ("Tide mills", "", "<h1><span>History</span>Tide mills<a>Edit</a></h1>", "Tide mills"),
        ("Untitled Document", "", "<h1>Tides</h1>", "Tides"),
        ("Gazette - Tides", "", f"{LOGO}<article><h2>Tides</h2></article>", "Tides"),
        ("Gazette", "", f"{LOGO}<main><h1>How mills work</h1></main>", "How mills work"),
        ("Gazette", "", f"{LOGO}<main><h2>Latest of our news</h2></main>", "Gazette"),
        ("", "", "<h1>Tide<br>mills</h1>", "Tide mills"),
        ("Tide\x1b[31m\n mills", "", "", "Tide[31m mills"),
        (" ", "", "", None),
    ],
)
def test_title(tab, head, body, title):
    assert read(head, body, tab).title == title


def test_an_icons_title_is_not_the_pages():
    assert extract("<svg><title>Search</title></svg><p>Text.</p>").title is None


@pytest.mark.parametrize(
    ("head", "body", "author"),
    [
        ('<meta name="Author" content="A. Miller">', "", "A. Miller"),
        (ld({"@type": "Article", "author": [{"name": "A Mill"}, "B Mill"]}), "", "A Mill, B Mill"),
        (
            ld(
                {
                    "@graph": [
                        {"@type": "Article", "author": {"@id": "1"}},
                        {"@id": "1", "name": "Al"},
                    ]
                }
            ),
            "",
            "Al",
        ),
        ("", "<h1>Tide mills</h1><p>By <a>A. Miller</a> on 3 May 2021</p>", "A. Miller"),
        ("", '<div class="byline">Von A. Müller | 3. Mai 2021</div>', "A. Müller"),
        (meta("article:author", "https://example.com/miller"), "", None),
        ("", "<h1>Tide mills</h1><p>By then the tide had turned.</p>", None),
        ("", '<div id="comments"><b class="author">A reader</b></div>', None),
        *(
            ("", f"<h1>Tide mills</h1>{byline}", author)
            for byline, author in {
                "<p>By <a>A Mill</a>, <a>B Mill</a> and <a>C Mill</a>": "A Mill, B Mill, C Mill",
                "<p>By <a>A. Miller</a>, <time>Dec 3</time>": "A. Miller",
                "<p>Published 3 May 2021 | By A. Miller": "A. Miller",
                "<p>By Al Miller Jr.": "Al Miller Jr.",
                "<p>2021-05-03 来源：海城日报 作者：王丽": "王丽",
                "<p>김민수 기자": "김민수",
                "<figure><figcaption>By Mill Pictures</figure><p>By A. Miller": "A. Miller",
                "<h2>By Train</h2>": None,
                "<p>By-Laws": None,
                "<p>Painted in 1889 by Al Miller": None,
                "<html lang=en><p>Door Hinges and Locks": None,
                "<p>It was built in 1887 by Al Miller at Eling.": None,
            }.items()
        ),
        ("", '<header><span class="username">Guest</span></header>', None),
    ],
)
def test_author(head, body, author):
    assert read(head, body).metadata.author == author


@pytest.mark.parametrize(
    ("head", "body"),
    [
        (meta("article:published_time", "2021-05-03T23:30:00-07:00"), ""),
        (ld({"@type": "Article", "datePublished": "2021-05-03", "dateModified": "2024-01-01"}), ""),
        ('<meta name="date" content="20210503">', ""),
        ("", "<h1>Tide mills</h1><p>Updated 9 June 2024<p>Published 3 May 2021"),
        ("", "<h1>Tide mills</h1><p>This was first posted on 3 May 2021."),
        ("", '<aside><time datetime="2020-01-01"></time></aside><time datetime="2021-05-03">'),
        *(
            ("", f"<h1>Tide mills</h1><p>{spelling}</p>")
            for spelling in (
                "May 3rd, 2021",
                "3. Mai 2021",
                "3 de mayo de 2021",
                "03.05.2021",
                "5/3/2021",
                "2021년 5월 3일",
                "2021年5月3日",
                "3 мая 2021",
                "3 maja 2021",
                "3 травня 2021",
                "By Ann Reed and Tom Hale | May 3, 2021 | 5 min read",
            )
        ),
    ],
)
def test_published(head, body):
    assert read(head, body).metadata.published == "2021-05-03"


@pytest.mark.parametrize(
    "other",
    [
        "<p>31.02.2021</p><footer>© 2021</footer>",
        "<p>The mill opened to the public on 3 May 1952.</p>",
        '<aside><time datetime="2021-05-03">Open day</time></aside>',
    ],
)
def test_no_date_is_made_up(other):
    body = f"<h1>Tide mills</h1>{other}"
    assert read(meta("article:published_time", "0001-01-01"), body).metadata.published is None


def test_a_changelog_is_not_dated_by_a_release():
    body = '<h1>Tide mills</h1><h2><a href="/2.9">2.9.0</a> - 2024-09-10</h2><h2>2.8.0</h2>'
    assert read("", body).metadata.published is None
    assert read("", f'{body}<time datetime="2021-05-03"></time>').metadata.published == "2021-05-03"


def test_an_author_may_sign_under_the_text():
    signed = '<article><footer><address>By <a href="/author/m">A. Miller</a></address></footer>'
    assert extract(signed).metadata.author == "A. Miller"


def test_the_heading_that_is_a_logo_is_not_the_title():
    wiki = extract('<title>mills [Gazette]</title><h1 class="logo">Gazette</h1><h1>Mills</h1>')
    blog = extract(f"<title>Gazette - Mills: A guide</title>{LOGO}<main><h2>Mills: A guide</h2>")
    assert (wiki.title, blog.title) == ("Mills", "Mills: A guide")


@pytest.mark.parametrize(
    ("html", "language"),
    [
        ('<html lang="PT-br">', "pt-BR"),
        (meta("og:locale", "ko_KR"), "ko-KR"),
        ('<html lang="{{ lang }}">', None),
    ],
)
def test_language(html, language):
    assert extract(html).metadata.language == language


def test_links_and_descriptions():
    found = read(
        '<base href="/base/"><link rel="canonical" href="tide">'
        '<link rel="alternate" type="application/rss+xml" href="/feed">'
        '<link rel="alternate" type="application/rss+xml" href="/feed">'
        '<link rel="alternate" type="application/atom+xml" href="javascript:x">'
        '<link rel="alternate" type="application/json+oembed" href="/oembed?a=1&amp;b=2">'
        + meta("og:description", "About mills")
        + meta("og:image", "https://example.com/i.png?a=1&amp;copy=2")
    ).metadata
    assert found.canonical_url == "https://www.millnews.example/base/tide"
    assert found.feed_urls == ["https://www.millnews.example/feed"]
    assert found.oembed_urls == ["https://www.millnews.example/oembed?a=1&b=2"]
    assert found.description == "About mills"
    assert found.open_graph == {
        "description": "About mills",
        "image": "https://example.com/i.png?a=1&copy=2",
    }


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ('{"a": "one\ntwo",}', [{"a": "one\ntwo"}]),
        ('//<![CDATA[\n{"a": 1}\n//]]>', [{"a": 1}]),
        (r'{"a": "x\ud800\u0000\u001by", "n": NaN}', [{"a": "xy", "n": None}]),
        ('{"a": "x\x9by"}', [{"a": "xy"}]),
        ("{broken", []),
        ("[" * 50_000, []),
    ],
    ids=range(6),
)
def test_json_ld_as_it_is_written(source, value):
    assert read(ld(source)).metadata.json_ld == value


KEYS = st.sampled_from(
    [
        "@type",
        "@graph",
        "@id",
        "author",
        "name",
        "publisher",
        "headline",
        "datePublished",
        "hasPart",
    ]
)
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.just("Article") | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5),
    max_leaves=12,
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.dictionaries(KEYS, VALUES))
def test_any_json_ld_gives_metadata_that_encodes(item):
    found = read(ld({"@type": "Article"} | item)).metadata
    assert json.loads(msgspec.json.encode(found))["jsonLd"]


@pytest.mark.parametrize(
    ("title", "own"),
    [("潮汐磨坊重新开放-海岸网", "潮汐磨坊重新开放"), ("第五届北岸-南岸磨坊节开幕", None)],
)
def test_a_chinese_site_after_a_hyphen(title, own):
    assert extract(f"<title>{title}</title><p>正文").title == (own or title)


@pytest.mark.parametrize(
    ("markup", "author"),
    [
        ('<p class="author">责任编辑：某某</p>', None),
        ('<p class="byline">9:39AM BST</p>', None),
        (
            '<p class="author"><b class="given-name">Ann</b> <b class="surname">Author</b></p>',
            "Ann Author",
        ),
    ],
)
def test_an_author_is_a_whole_name(markup, author):
    assert extract(f"<h1>Mills</h1>{markup}").metadata.author == author


@pytest.mark.parametrize(
    ("markup", "published"),
    [
        ("<h3>Tide mills</h3><p>2020-03-04 10:12</p>", "2020-03-04"),
        ("<h1>Tide mills</h1><dl><dt>Joined<dd>1 May 2012</dl><p>4 March 2020", "2020-03-04"),
        ("<h1>Tide mills</h1><li>The last mill was shut on August 14, 1935", None),
    ],
)
def test_the_date_below_the_headline_is_the_pages_own(markup, published):
    assert extract(f"<title>Tide mills</title>{markup}").metadata.published == published
