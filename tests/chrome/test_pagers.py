"""A table that a script splits into pages."""

import json
import re

import pytest

from adaptive_fetch import SyncFetcher
from adaptive_fetch_transports.chrome import parts
from adaptive_fetch_transports.chrome.parts import PAGED
from chrome.kit import AUTO, REQUIRED, STORY, app, has_story
from support.server import LOCAL

HEAD = "<thead><tr><th>Mill<th>Year</thead>"
NEXT = "<button onclick='turn()' aria-label='Go to next page' ${last ? 'disabled' : ''}></button>"
COUNT = "<span>${page * 10 + 1}–${page * 10 + 10} of 34</span>"
NUMBERS = "${[0, 1, 2, 3].map((n) => `<li><a href=# onclick='turn(${n})'>${n + 1}</a>`).join('')}"


def paged(pager=NEXT, before_turning="", count=34):
    """Ten rows to a page. The table and its pager are made anew for each."""
    script = f"""let page = 0;
        const draw = () => {{
            const last = page * 10 + 10 >= {count};
            const rows = [...Array({count}).keys()].slice(page * 10, page * 10 + 10)
                .map((n) => `<tr><td>Mill ${{n}}.<td>${{1700 + n}}`).join('');
            box.innerHTML = `<table>{HEAD}${{rows}}</table><div>{pager}</div>` }};
        window.turn = async (to = page + 1) => {{ {before_turning}; page = to; draw() }};
        draw()"""
    return app(script, f"{STORY}<div id=box></div><p>Source: the county's rate books.</p>")


def read(fetcher, site, html):
    result = fetcher.fetch(site.add("/", html))
    return result, [int(each) for each in re.findall(r"\| Mill (\d+)\. \|", result.content)]


@pytest.mark.parametrize(
    "html",
    [
        paged(),
        paged(f"<ul class=pagination>{NUMBERS}</ul>"),
        paged(
            "<button ${page ? '' : 'disabled'}>Previous</button>"
            "<button onclick='turn()' ${last ? 'disabled' : ''}>Next</button>"
        ),
        paged(before_turning="await sleep(80); await fetch('/rows')"),
        paged("<a href='javascript:;' class=page-next onclick='turn((page + 1) % 4)'>›</a>"),
        paged(
            "<a onclick='turn()' class=pager-next title='Następna strona'"
            " style='pointer-events: ${last ? 'none' : 'auto'}'>▸</a>"
        ),
    ],
    ids=["labelled", "numbered", "in words", "from a server", "going round", "by its class"],
)
def test_each_row_is_read_once_and_in_order(fetcher, site, html):
    site.add("/rows", "")
    result, numbers = read(fetcher, site, html)
    assert (result.verdict, result.warnings, numbers) == ("strong_ok", [], list(range(34)))
    assert has_story(result) and result.content.count("| Mill | Year |") == 1


def test_the_first_pages_count_is_left_out(fetcher, site):
    result, numbers = read(fetcher, site, paged(f"Rows per page: 10 {COUNT}{NEXT}"))
    assert len(numbers) == 34
    assert result.content.endswith("1733 |\n\nSource: the county's rate books.")


def test_fewer_rows_than_the_pager_states(fetcher, site):
    result, numbers = read(fetcher, site, paged(COUNT + NEXT, count=25))
    assert (result.verdict, result.warnings, numbers) == ("weak_ok", [PAGED], list(range(25)))


def test_a_server_is_asked_for_only_so_many_pages(fetcher, site, monkeypatch):
    monkeypatch.setattr(parts, "MOST_REQUESTED_PAGES", 2)
    site.add("/rows", "")
    result, numbers = read(fetcher, site, paged(before_turning="await fetch('/rows')"))
    assert (result.verdict, result.warnings, numbers) == ("weak_ok", [PAGED], list(range(30)))
    assert site.paths.count("/rows") == 2


def test_rows_behind_a_dialog_are_not_read(fetcher, site):
    dialog = "<div style='position: fixed; inset: 0; background: #0008'>Log in to see more</div>"
    gate = f"if (to == 2) document.body.insertAdjacentHTML('beforeend', {json.dumps(dialog)})"
    result, numbers = read(fetcher, site, paged(before_turning=gate))
    assert (result.verdict, result.warnings, numbers) == ("weak_ok", [PAGED], list(range(20)))


@pytest.mark.parametrize(("words", "count"), [("We use cookies.", 34), ("For our patrons.", 10)])
def test_only_a_cookie_notice_may_cover_the_rows(fetcher, site, words, count):
    cover = f"<div role=dialog style='position: fixed; inset: 0'>{words}</div>"
    result, numbers = read(fetcher, site, paged().replace("<main>", f"{cover}<main>"))
    assert (numbers, result.warnings) == (list(range(count)), [PAGED] * (count < 34))


@pytest.mark.parametrize(
    "pager",
    [
        "<a href=/clicked class=page-next>Next page</a>",
        "<form action=/clicked><button>Next page</button></form>",
        "<button onclick='fetch(\"/clicked\")'>Next</button>",
        "<button onclick='fetch(\"/clicked\")' class=page-next>Upgrade</button>",
    ],
    ids=["a link", "a form", "a step", "an offer"],
)
def test_what_is_no_pager_is_not_clicked(fetcher, site, pager):
    result, numbers = read(fetcher, site, paged(pager))
    assert (result.verdict, numbers) == ("strong_ok", list(range(10)))
    assert not any(path.startswith("/clicked") for path in site.paths)


@pytest.mark.parametrize(
    "leaving", ["history.pushState(0, '', '/two')", "location = '/two'; return"]
)
def test_a_page_with_its_own_address_is_another_page(fetcher, site, leaving):
    site.add("/two", paged())
    result, numbers = read(fetcher, site, paged(before_turning=leaving))
    assert (result.verdict, numbers) == ("strong_ok", list(range(10)))


def test_a_first_page_from_the_server_goes_on_to_chrome(site):
    rows = "".join(f"<tr><td>Mill {n}.<td>{1700 + n}" for n in range(10))
    first = f"<table>{HEAD}{rows}</table><button aria-label='Go to next page'></button>"
    html = paged().replace("<div id=box>", f"<div id=box>{first}")
    with SyncFetcher(**LOCAL) as fetcher:
        assert read(fetcher, site, html)[0].verdict == "weak_ok"
    with SyncFetcher(**AUTO) as fetcher:
        result, numbers = read(fetcher, site, html)
    assert (result.verdict, numbers) == ("strong_ok", list(range(34)))


def test_the_users_chrome_reads_only_the_first_page(hands, site):
    with SyncFetcher(**REQUIRED, cdp_url=hands.url, browser_session="user") as fetcher:
        result, numbers = read(fetcher, site, paged())
    assert (result.verdict, result.warnings, numbers) == ("weak_ok", [PAGED], list(range(10)))


def test_a_table_in_a_shadow_root(fetcher, site):
    html = paged().replace("box.innerHTML", "(box.shadowRoot ?? box.attachShadow(OPEN)).innerHTML")
    html = html.replace("let page", "const OPEN = {mode: 'open'}; let page")
    assert read(fetcher, site, html)[1] == list(range(34))
