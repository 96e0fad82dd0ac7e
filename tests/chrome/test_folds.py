"""Accordions and tabs that declare nothing read the same over HTTP and in Chrome."""

import pytest

from chrome.kit import LATE, STORY, app

QUESTION = "Is the mill open in winter?"
SHEET = """<style>.hidden, .faq-answer, .panel, #more {display: none} .title {cursor: pointer}
    .rows {display: grid; grid-template-rows: 0fr} .cut {overflow: hidden}</style>"""
HIDDEN = f'<div style="display: none"><p>{LATE}</p></div>'
browsers = pytest.mark.parametrize("browser", ["never", "required"])


def read(fetcher, site, markup, browser):
    body = f"{STORY}{markup}<p>The page ends with this sentence, below all of the others.</p>"
    return fetcher.fetch(site.add("/", app("", body, SHEET)), browser=browser).content


@browsers
@pytest.mark.parametrize(
    "markup",
    [
        f"<button><span>{QUESTION}</span></button><div class=hidden>{LATE}</div>",
        f"<button>{QUESTION}</button><div class=rows><div class=cut>{LATE}</div></div>",
        f"<button>How do I log in?</button><div class=hidden>{LATE}</div>",
        f"<h3 class=title>Winter hours</h3><div class=faq-answer>{LATE}</div>",
        f"<button class=accordion>Winter hours</button><div class=panel>{LATE}</div>",
        f"<h3><a href='javascript:;'>{QUESTION}</a></h3>{HIDDEN}",
        f"<p><button>Solution</button></p>{HIDDEN}",
        f"<div class=spoiler><input type=button value=Show>{HIDDEN}</div>",
        f"<div class=tabs><label>Winter</label><label>Summer</label></div><div class=tab-content>"
        f"<div>It is closed.</div><div class=panel-tab style='display: none'>{LATE}</div></div>",
        f"<div class=cut style='height: 20px'><p>The pond is large.</p><p>{LATE}</p></div>"
        "<span class=title>See more</span>",
        f"<p>The pond is large.<span id=more> {LATE}</span></p><button>Read more</button>",
    ],
)
def test_what_a_handle_reveals_is_kept(fetcher, site, markup, browser):
    assert LATE in read(fetcher, site, markup, browser)


@browsers
@pytest.mark.parametrize(
    "before",
    [
        f"<h2>{QUESTION}</h2>",
        "<button>Add to basket</button>",
        "<button>Was this helpful?</button>",
        "<button>Want to subscribe?</button>",
    ],
)
def test_what_none_reveals_is_not(fetcher, site, before, browser):
    assert LATE not in read(fetcher, site, before + HIDDEN, browser)
