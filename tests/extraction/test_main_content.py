"""Pages unlike the corpora lose no text, and still lose what surrounds it."""

# ruff: noqa: E501  (A sample of markup reads best on one line.)

import pytest

from adaptive_fetch import extract
from support.pages import PARAGRAPHS

LINKS = ["Home", "Shop", "Sign in", "Contact"]
MENU = "".join(f'<li><a href="/{n}">{name}</a>' for n, name in enumerate(LINKS))
COOKIES = (
    "We and our partners use cookies to store and read data on your device and to measure ads. "
)
FRAMES = {
    "bare": "{}",
    "semantic": f"<header><nav><ul>{MENU}</ul></nav></header><main>{{}}</main><footer>© 2027 Acme</footer>",
    "no main": '<nav><a href="/">Home</a> | <a href="/s">Shop</a></nav>{}<footer><p>© 2027 Acme</p></footer>',
    "classless": f"<div><ul>{MENU}</ul></div><div>{{}}</div><div>© 2027 Acme. All rights reserved.</div>",
    "no links": '<header>Acme</header><nav>Home</nav><div id="content">{}</div><footer>Made by Acme</footer>',
    "cookie dialog": (
        f'<body class="cookie-open"><div class="cookie-dialog"><h2>Your privacy</h2>{f"<p>{COOKIES * 6}</p>" * 4}'
        "<button>Accept</button></div><article>{}</article>"
    ),
    "sidebar": (
        f'<div id="nav"><ul>{MENU}</ul></div><div id="content">{{}}</div><div class="sidebar"><h3>Popular</h3>'
        '<a href="/a">Ten things about Acme</a></div><div class="footer">© Acme</div>'
    ),
}
CONTENTS = {
    "status": ["All systems operational.", "Last checked at 09:00 UTC.", "API: up"],
    "one line": ["The office is closed on Monday."],
    "article": PARAGRAPHS,
    "short article": PARAGRAPHS[:3],
    "korean": [
        "밀물 때 바닷물을 둑 안에 가두었다.",
        "썰물이 되면 수문을 열어 물레방아를 돌렸고, 그 힘으로 곡식을 빻았다.",
        "지금은 몇 곳만 남아 있다.",
    ],
    "chinese": [
        "涨潮时，海水被拦在堤坝后面。",
        "退潮以后，磨坊主打开闸门，让水流推动水轮，把谷物磨成面粉。",
        "如今只剩下几座。",
    ],
    "arabic": [
        "تحجز الطاحونة مياه البحر خلف سد عند المد.",
        "وعند الجزر تفتح البوابة فتدور العجلة ويطحن القمح.",
        "لم يبق منها إلا القليل.",
    ],
    "2,000 paragraphs": [f"Paragraph {n}. {PARAGRAPHS[n % 5]}" for n in range(2000)],
    "one paragraph repeated": [PARAGRAPHS[0]] * 8,
    "cookie policy": [
        "This policy explains how we use cookies.",
        COOKIES.strip(),
        "You can withdraw your consent at any time.",
    ],
}


def assert_only(content, wanted):
    assert [text for text in wanted if text not in content] == []
    assert [text for text in (*LINKS, "Acme", "Your privacy", "Popular") if text in content] == []


@pytest.mark.parametrize("format", ["markdown", "text"])
@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("name", CONTENTS)
def test_paragraphs(name, frame, format):
    body = "<h1>Notes</h1>" + "".join(f"<p>{text}</p>" for text in CONTENTS[name])
    content = extract("<title>Notes</title>" + FRAMES[frame].format(body), format=format).content
    assert_only(content, ["Notes", *CONTENTS[name]])


@pytest.mark.parametrize("frame", FRAMES)
def test_documentation_with_sixty_sections(frame):
    parts = [(f"Option {n}", f"Sets limit number {n}.", f"mill --limit-{n} 5") for n in range(60)]
    body = "".join(f"<section><h2>{a}</h2><p>{b}</p><pre>{c}</pre></section>" for a, b, c in parts)
    content = extract(FRAMES[frame].format(f"<h1>Options</h1>{body}")).content
    assert_only(content, [text for part in parts for text in part])


@pytest.mark.parametrize("frame", FRAMES)
def test_an_index_of_links_is_content(frame):
    titles = [f"Report {n} on the mills of the coast" for n in range(25)]
    body = (
        "<h1>Reports</h1><ul>"
        + "".join(f'<li><a href="/r">{title}</a>' for title in titles)
        + "</ul>"
    )
    assert_only(extract(FRAMES[frame].format(body)).content, titles)


def test_a_forum_keeps_its_posts_and_an_article_drops_its_comments():
    replies = [
        "I visited one last summer and the wheel still turns.",
        "Does anybody know who built the first?",
    ]
    posts = "".join(
        f'<div class="post"><b class="author">ann</b><p>{text}</p></div>'
        for text in [PARAGRAPHS[0], *replies]
    )
    assert_only(extract(FRAMES["semantic"].format(f"<h1>Mills?</h1>{posts}")).content, replies)

    comments = "".join(f'<div class="comment"><p>{text}</p></div>' for text in replies)
    story = "".join(f"<p>{text}</p>" for text in PARAGRAPHS)
    page = f'<article><h1>Mills</h1>{story}</article><section id="comments"><h2>Comments</h2>{comments}</section>'
    content = extract(page).content
    assert_only(content, PARAGRAPHS)
    assert not any(reply in content for reply in replies)


def test_markdown_has_the_pictures_of_the_content_and_not_the_logo():
    story = "".join(f"<p>{text}</p>" for text in PARAGRAPHS)
    gallery = "".join(
        f'<p><a href="/big{n}.jpg"><img src="/{n}.jpg" alt="Mill"></a></p>' for n in range(6)
    )
    page = f'<a href="/"><img src="/logo.png"></a><nav><ul>{MENU}</ul></nav><h1>Mills</h1>{story}{gallery}'
    content = extract(page).content
    assert content.count("![Mill]") == 6
    assert "logo" not in content


def test_a_copy_for_phones_and_data_for_scripts_are_dropped():
    story = "".join(f"<p>{text}</p>" for text in PARAGRAPHS[1:])
    copies = "".join(f'<p class="{name}">{PARAGRAPHS[0]}</p>' for name in ("wide", "narrow"))
    data = (
        '<div class="state">{"mills": ["Eling", "Woodbridge", "Thorrington"], "open": true}</div>'
    )
    assert extract(copies + data + story).content == "\n\n".join(PARAGRAPHS)


def test_content_that_comes_once_for_each_size_of_screen_is_given_once():
    story = "<h2>History</h2>" + "".join(f"<p>{text}</p>" for text in PARAGRAPHS)
    layouts = "".join(f'<div class="variant">{story}</div>' for _ in range(3))
    content = extract(f"<main><h1>Mills</h1>{layouts}</main>").content
    assert content == "\n\n".join(["# Mills", "## History", *PARAGRAPHS])


def test_a_passage_under_two_headings_and_a_refrain_are_no_copies():
    steps = "<div>" + "".join(f"<p>{text}</p>" for text in PARAGRAPHS) + "</div>"
    refrain = "<div><p>Turn, wheel, turn, for the tide is running out.</p><p>Turn again.</p></div>"
    page = f"<h1>Mills</h1><h2>Summer</h2>{steps}<h2>Winter</h2>{steps}{refrain * 2}"
    content = extract(f"<main>{page}</main>").content
    assert [content.count(text) for text in (PARAGRAPHS[2], "Turn, wheel")] == [2, 2]


def test_two_tables_with_the_same_values_in_other_places_are_no_copies():
    def table(*values):
        rows = "".join(f"<tr><td>{n}<td>{PARAGRAPHS[at]}" for n, at in enumerate(values))
        return f"<table><tr><th>Day<th>Lesson{rows}</table>"

    content = extract(f"<main><h1>Mills</h1>{table(0, 1, 2)}{table(1, 0, 2)}</main>").content
    assert content.count(PARAGRAPHS[0]) == 2


def test_numbered_paragraphs_with_one_text_are_no_copies():
    page = "".join(f'<p id="p{n}">{PARAGRAPHS[0]}</p>' for n in range(6))
    assert extract(page).content.count(PARAGRAPHS[0]) == 6


def test_a_shell_does_not_give_its_footer_as_content():
    page = '<a class="skip-link" href="#main">Skip to main content</a><div id="app"></div><footer><a href="/">Privacy</a></footer>'
    assert "Privacy" not in extract(page).content


def test_a_page_of_nothing_but_a_menu_gives_the_menu():
    links = "".join(f'<a href="/{n}">Chapter {n}</a> ' for n in range(9))
    assert "Chapter 8" in extract(f"<nav>{links}</nav>").content


@pytest.mark.parametrize("frame", FRAMES)
def test_a_thread_keeps_its_deepest_replies(frame):
    replies = [f"{PARAGRAPHS[n % 5]} That makes {n}." for n in range(12)]
    opened = (
        '<ol><li class="comment"><div class="byline">ann</div><div class="text"><p>{}</p></div>'
    )
    chains = (replies[:2], replies[2:9], replies[9:])
    thread = "".join(
        "".join(map(opened.format, each)) + "</li></ol>" * len(each) for each in chains
    )
    assert_only(extract(FRAMES[frame].format(f"<h1>Mills?</h1>{thread}")).content, replies)


def test_a_long_sidebar_is_not_the_content_of_a_short_page():
    links = "".join(f'<li><a href="/s/{n}">A different story, number {n}</a>' for n in range(30))
    page = f"<main><h1>Closed</h1><p>We open in May.</p></main><aside><ul>{links}</ul></aside>"
    assert extract(page).content == "# Closed\n\nWe open in May."


def test_the_front_page_of_a_book_keeps_its_table_of_contents():
    titles = [f"{n}.{m}. Gates and sluices of mill {n}" for n in range(1, 12) for m in range(1, 5)]
    entries = "".join(
        f'<dt><a href="ch{n}.html">{title}</a></dt>' for n, title in enumerate(titles)
    )
    page = f'<h1>Tide mills</h1><p>{PARAGRAPHS[0]}</p><div class="toc"><dl>{entries}</dl></div>'
    assert_only(extract(page, format="text").content, titles)
