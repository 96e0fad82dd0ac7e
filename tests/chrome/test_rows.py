"""A list that keeps only the rows in view."""

import re

import pytest

from adaptive_fetch_transports.chrome import render
from adaptive_fetch_transports.chrome.parts import RECYCLED
from chrome.kit import LATE, STORY, app

WHOLE = "add(`Row ${n}. ${LATE}`)"


def recycling(row=WHOLE, count=90, pitch=100):
    """It shows ten rows, and moves on by one for each `pitch` pixels."""
    return app(f"""const row = (n) => {row};
        story.style.minHeight = 'calc({count * pitch}px + 100vh)'; const draw = () => {{
            story.replaceChildren();
            const first = Math.min(Math.floor(scrollY / {pitch}), {count - 10});
            for (let n = first; n < first + 10; n++) row(n) }};
        draw(); addEventListener('scroll', draw)""")


def read(fetcher, site, html):
    result = fetcher.fetch(site.add("/", html), whole_page=True)
    return result, [int(each) for each in re.findall(r"Row (\d+)\.", result.content)]


@pytest.mark.parametrize(
    "row",
    [WHOLE, "{ add('Row '); story.lastChild.append(n, '. ', LATE) }"],
    ids=["whole", "in pieces"],
)
def test_each_row_is_read_once_and_in_order(fetcher, site, row):
    result, numbers = read(fetcher, site, recycling(row))
    assert (result.verdict, result.warnings, numbers) == ("strong_ok", [], list(range(90)))


def test_a_list_that_outlasts_the_time_keeps_its_start(fetcher, site, monkeypatch):
    monkeypatch.setattr(render, "SCROLL_SECONDS", 2.0)
    result, numbers = read(fetcher, site, recycling(count=50_000))
    assert (result.verdict, result.warnings) == ("weak_ok", [RECYCLED])
    assert len(numbers) >= 10 and numbers == list(range(len(numbers)))


@pytest.mark.parametrize(
    "html",
    [recycling(count=200, pitch=20), recycling(f"n < 30 ? {WHOLE} : add(`No entry ${{n % 2}}.`)")],
    ids=["rows pass unseen", "a screen of rows read alike"],
)
def test_a_list_that_may_have_lost_rows_is_partial(fetcher, site, html):
    result, numbers = read(fetcher, site, html)
    assert (result.verdict, result.warnings) == ("weak_ok", [RECYCLED])
    assert numbers[0] < 2 and numbers == sorted(set(numbers))


def test_rows_that_read_alike_are_all_kept(fetcher, site):
    result, _ = read(fetcher, site, recycling(f"n % 3 ? {WHOLE} : add('No entry.')"))
    rows = re.findall(r"Row \d+|No entry", result.content)
    assert result.warnings == []
    assert rows == [f"Row {n}" if n % 3 else "No entry" for n in range(90)]


def test_an_editor_that_scrolls_by_a_bar_of_its_own(fetcher, site):
    editor = """<div style="position: relative; height: 300px; overflow: hidden">
        <div id=lines></div>
        <div id=bar style="position: absolute; inset: 0 0 0 auto; width: 20px; overflow-y: scroll">
        <div style="height: 1800px"></div></div></div>"""
    script = """(bar.onscroll = () => lines.innerHTML = Array.from({length: 10}, (_, n) =>
        `<div style="height: 30px">Row ${n + Math.floor(bar.scrollTop / 30)}.</div>`).join(""))()"""
    result, numbers = read(fetcher, site, app(script, STORY + editor))
    assert (result.verdict, numbers) == ("strong_ok", list(range(60)))


@pytest.mark.parametrize(("count", "warnings"), [(12, [RECYCLED]), (6, [])])
def test_rows_behind_a_drawn_scroll_bar(fetcher, site, count, warnings):
    rows = "".join(f'<div style="height: 30px">Row {n}.</div>' for n in range(count))
    editor = f'<div style="height: 300px; overflow: hidden"><div style="height: 9000px">{rows}'
    assert read(fetcher, site, app("", STORY + editor))[0].warnings == warnings


def test_recycled_rows_that_are_only_a_first_page(fetcher, site):
    script = """const rows = story.querySelector('tbody'), draw = () => {
            const first = Math.min(Math.floor(scrollY / 100), 30);
            rows.innerHTML = Array.from({length: 10}, (_, n) =>
                `<tr><td>Row ${first + n}.<td>${LATE} ${first + n}`).join('') };
        story.style.minHeight = 'calc(4000px + 100vh)'; draw(); addEventListener('scroll', draw)"""
    table = "<table><tbody></tbody></table><button>Next page</button>"
    result, numbers = read(fetcher, site, app(script, table))
    assert (result.verdict, result.warnings, numbers) == ("weak_ok", [RECYCLED], list(range(40)))


DRAW = """(box.onscroll = () => {
    const first = Math.floor(box.scrollTop / 30);
    lines.style.transform = `translateY(${first * 30}px)`;
    lines.innerHTML = Array.from({length: Math.min(8, 60 - first)}, (_, n) =>
        `<div role=row style="height: 30px">Row ${first + n}.</div>`).join('') })()"""
SMALL = "<div id=box style='height: 200px; overflow: auto'>"


@pytest.mark.parametrize(
    "markup",
    [
        f"{SMALL}<div style='height: 1800px'><div id=lines></div></div></div>",
        f"<div><div aria-rowcount=60><div id=lines></div></div>{SMALL}<hr size=1800></div></div>",
    ],
    ids=["by its filler", "by its count"],
)
def test_a_small_list_on_a_long_page(fetcher, site, markup):
    html = app(DRAW, f"{STORY}<p style='margin-bottom: 200vh'>{LATE}</p>{markup}")
    result, numbers = read(fetcher, site, html)
    assert (result.verdict, numbers) == ("strong_ok", list(range(60)))
