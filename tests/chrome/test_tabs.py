"""Tabs that declare no panel, or no role at all."""

import json
import threading
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from chrome.kit import STORY, app

PANELS = {
    "Booking": "Use the address that you gave when you first booked a tour.",
    "Winter": "It opens on the first Sunday of each month until March.",
    "Post": "Flour is posted on Mondays and arrives within three working days.",
}
ALL = "\n\n".join(map("**{}**\n\n{}".format, PANELS, PANELS.values()))
ROWS = {
    "roles": lambda name, on: f"<button role=tab aria-selected={str(on).lower()}>{name}</button>",
    "classes": lambda name, on: f"<div class='tab {'tab--selected' * on}'>{name}</div>",
    "wrapped": lambda name, on: f"<div><div class='x-tab {'is-active' * on}'>{name}</div></div>",
}
REPLACES = "box.innerHTML = `<div>${texts[at]}</div>`"
HIDES_THE_LAST = """for (const each of box.children) each.hidden = true;
    box.insertAdjacentHTML('beforeend', `<div>${texts[at]}</div>`)"""


def tabs(row="classes", click=REPLACES, box=f"<div>{PANELS['Winter']}</div>", script=""):
    labels = "".join(ROWS[row](name, name == "Winter") for name in PANELS)
    script += f"""const texts = {json.dumps(list(PANELS.values()))};
        [...row.children].forEach((tab, at) => tab.onclick = () => {{ {click} }})"""
    return app(script, f"{STORY}<div><div id=row>{labels}</div><div id=box>{box}</div></div>")


@pytest.mark.parametrize("click", [REPLACES, HIDES_THE_LAST], ids=["replaces", "hides"])
@pytest.mark.parametrize("row", ROWS)
def test_each_tab_is_opened_and_heads_its_panel(fetcher, site, row, click):
    result = fetcher.fetch(site.add("/", tabs(row, click)))
    assert result.verdict == "strong_ok" and result.content.endswith(f"visitors.\n\n{ALL}")


def test_panels_that_are_in_the_page_need_no_click(fetcher, site):
    box = "".join(f"<div {'hidden' * (name != 'Winter')}>{it}</div>" for name, it in PANELS.items())
    assert fetcher.fetch(site.add("/", tabs(click="fetch('/clicked')", box=box))).content.endswith(
        ALL
    )
    assert "/clicked" not in site.paths


@pytest.mark.parametrize(
    ("old", "new"),
    [(">Post<", ">Premium<"), ("<div hidden>Flour", "<div hidden class=locked>Flour")],
    ids=["offer", "locked"],
)
def test_a_hidden_panel_that_is_for_sale_stays_hidden(fetcher, site, old, new):
    box = "".join(f"<div {'hidden' * (name != 'Winter')}>{it}</div>" for name, it in PANELS.items())
    content = fetcher.fetch(site.add("/", tabs(box=box).replace(old, new))).content
    assert [text in content for text in PANELS.values()] == [True, True, False]


def test_a_tab_that_changes_the_address_is_another_page(fetcher, site):
    url = site.add("/", tabs(click=f"history.pushState(0, '', `/${{at}}`); {REPLACES}"))
    result = fetcher.fetch(url)
    assert (result.verdict, result.final_url) == ("strong_ok", url)
    assert [text in result.content for text in PANELS.values()] == [False, True, False]


def test_a_table_with_a_selected_row_is_not_clicked(fetcher, site):
    html = tabs(click="fetch('/clicked')").replace("'tab ", "'table ").replace("tab--", "table--")
    assert fetcher.fetch(site.add("/", html)).ok and "/clicked" not in site.paths


def test_a_panel_that_comes_over_an_open_socket_is_awaited(fetcher, site):
    def answer(socket):
        with suppress(ConnectionClosed):  # A closed tab says no goodbye.
            for text in socket:
                site.closing.wait(0.15)
                socket.send(text)

    with serve(answer, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        script = f"""const socket = new WebSocket('ws://127.0.0.1:{server.socket.getsockname()[1]}/');
            socket.onmessage = ({{data}}) => box.innerHTML = `<div>${{data}}</div>`;"""
        result = fetcher.fetch(site.add("/", tabs(click="socket.send(texts[at])", script=script)))
    assert result.content.endswith(ALL)
