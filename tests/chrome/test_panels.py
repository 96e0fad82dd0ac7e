"""Tabs and accordions whose text a script makes only when they are opened."""

import json

import pytest

from adaptive_fetch import SyncFetcher
from adaptive_fetch_transports import RecordBrowserTransport, ReplayBrowserTransport
from adaptive_fetch_transports.chrome import parts
from chrome.kit import LATE, REQUIRED, STORY, app, data, has_story
from support.pages import PARAGRAPHS

ANSWERS = {
    "How do I log in to book a tour?": "Use the address that you gave when you first booked one.",
    "Is the mill open in winter?": "It opens on the first Sunday of each month until March.",
    "Shipping": "Flour is posted on Mondays and arrives within three working days.",
}
# As in the usual libraries, one panel is in the page at a time.
ONE_AT_A_TIME = f"""const texts = {json.dumps(list(ANSWERS.values()))};
    const controls = [...story.querySelectorAll("button, summary")];
    const open = (event, place) => controls.forEach((control, at) => control[event] = () => {{
        story.querySelector(".shown")?.remove();
        place(control, Object.assign(
            document.createElement("div"), {{className: "shown", textContent: texts[at]}}), at);
    }});"""
FOLDS = {
    "headings": ("<h3><button aria-expanded=false>{}</button></h3>", "c.parentNode.after(p)"),
    "buttons": ("<div><button aria-expanded=false>{}</button></div>", "c.after(p)"),
    "named": (
        "<button aria-expanded=false aria-controls=p{1}>{0}</button><div id=p{1}></div>",
        "c.nextSibling.append(p)",
    ),
    "with a link to itself": (
        "<div><button aria-expanded=false><a href='#/part/{1}'>{0}</a></button></div>",
        "{ c.after(p); location.hash = c.firstChild.hash }",
    ),
    "details": ("<details><summary>{}</summary></details>", "c.after(p)"),
}


def folds(name="headings", script=""):
    markup, place = FOLDS[name]
    body = "".join(markup.format(question, at) for at, question in enumerate(ANSWERS))
    return app(f"{ONE_AT_A_TIME} open('onclick', (c, p) => {place}); {script}", STORY + body)


def has_answers(result):
    places = [result.content.find(text) for pair in ANSWERS.items() for text in pair]
    return places[0] > -1 and places == sorted(places)


@pytest.mark.parametrize("name", FOLDS)
def test_each_answer_follows_its_question(fetcher, site, name):
    result = fetcher.fetch(site.add("/", folds(name)))
    assert result.verdict == "strong_ok" and has_story(result)
    assert has_answers(result), result.content


@pytest.mark.parametrize("event", ["onclick", "onmousedown"])
def test_each_tab_heads_its_panel_in_the_order_of_the_row(fetcher, site, event):
    labels, texts = ("Booking", "Winter", "Post"), list(ANSWERS.values())
    tabs = "".join(
        f"<button role=tab aria-selected={str(it == 'Winter').lower()}>{it}</button>"
        for it in labels
    )
    body = f"<div role=tablist>{tabs}</div><div role=tabpanel class=shown>{texts[1]}</div>"
    script = f"open('{event}', (c, p) => {{ p.role = 'tabpanel'; c.parentNode.after(p) }})"
    content = fetcher.fetch(site.add("/", app(ONE_AT_A_TIME + script, STORY + body))).content
    assert content.endswith("\n\n".join(map("**{}**\n\n{}".format, labels, texts)))


def test_a_panel_that_asks_the_server_is_awaited(fetcher, site):
    data(site, "/answer", LATE, after=0.2)
    script = "controls[1].onclick = async () => controls[1].parentNode.after(Object.assign("
    script += "document.createElement('p'), {textContent: await get('/answer')}))"
    assert f"in winter?\n\n{LATE}" in fetcher.fetch(site.add("/", folds(script=script))).content


@pytest.mark.parametrize(
    "control",
    [
        "<nav><button aria-expanded=false %s>All of our products</button></nav>",
        "<form><h3><button aria-expanded=false %s>Send the order now</button></h3></form>",
        "<h3><button aria-expanded=false %s>Unlock the rest of it</button></h3>",
        "<h3><button aria-expanded=false aria-haspopup=menu %s>Choose a language</button></h3>",
        "<div id=consent><button aria-expanded=false %s>Yes to all of the cookies</button></div>",
        "<h3><button aria-expanded=false %s>I agree to the terms</button></h3>",
        "<div id=comments><button aria-expanded=false %s>Show the twelve replies</button></div>",
        "<button aria-expanded=false %s>Share</button>",
        "<button %s>Add this to my basket</button>",
    ],
)
def test_no_other_control_is_clicked(fetcher, site, control):
    control %= "onclick=\"fetch('/clicked')\""
    script = f"story.insertAdjacentHTML('beforeend', {json.dumps(control)})"
    assert has_answers(fetcher.fetch(site.add("/", folds(script=script))))
    assert "/clicked" not in site.paths


def test_nothing_is_clicked_at_a_wall(fetcher, site):
    body = f"""<h1>Tide mills</h1><p>{PARAGRAPHS[0]}</p>
        <h3><button aria-expanded=false onclick="fetch('/clicked')">The second part</button></h3>
        <div class=paywall>Subscribe to continue reading</div>"""
    assert fetcher.fetch(site.add("/", app("", body))).reason == "paywall"
    assert "/clicked" not in site.paths


def test_nothing_is_clicked_in_the_users_chrome(hands, site):
    url = site.add("/", folds(script="controls[0].onclick = () => fetch('/clicked')"))
    with SyncFetcher(**REQUIRED, browser_session="user", cdp_url=hands.url) as fetcher:
        assert has_story(fetcher.fetch(url))
    assert "/clicked" not in site.paths


def test_a_notice_in_a_panel_is_no_wall_before_the_page(fetcher, site):
    script = "texts.fill('Subscribe to continue reading')"
    result = fetcher.fetch(site.add("/", folds(script=script)))
    assert result.verdict == "strong_ok" and has_story(result)


def test_a_click_that_leaves_the_page_costs_only_the_later_panels(fetcher, site):
    url = site.add("/", folds(script="controls[1].onclick = () => { location = '/gone' }"))
    result = fetcher.fetch(url)
    assert (result.reason, result.final_url, result.warnings) == ("partial", url, [parts.UNOPENED])
    assert has_story(result) and "when you first booked" in result.content


def test_past_the_limit_the_page_is_partial(fetcher, site, monkeypatch):
    monkeypatch.setattr(parts, "MOST_PANELS", 2)
    result = fetcher.fetch(site.add("/", folds()))
    assert (result.reason, result.warnings) == ("partial", [parts.UNOPENED])
    assert "until March" in result.content and "on Mondays" not in result.content


def test_opened_panels_are_replayed(site):
    url, recorder = site.add("/", folds()), RecordBrowserTransport()
    with SyncFetcher(**REQUIRED, chrome=recorder) as fetcher:
        live = fetcher.fetch(url)
    with SyncFetcher(**REQUIRED, chrome=ReplayBrowserTransport(recorder.to_dict())) as fetcher:
        assert fetcher.fetch(url).to_json() == live.to_json()
    assert has_answers(live)


def test_a_text_that_a_script_cut_short_is_read_whole(fetcher, site):
    body = f"{STORY}<div><p id=cut>{LATE[:30]}…</p><button id=more>Read more</button></div>"
    script = "more.onclick = () => { cut.textContent = LATE; more.textContent = 'Less' }"
    content = fetcher.fetch(site.add("/", app(script, body))).content
    assert content.endswith(f"{PARAGRAPHS[-1]}\n\n{LATE}")


def test_read_more_on_the_card_of_another_page_is_not_clicked(fetcher, site):
    more = "<button onclick=\"fetch('/clicked')\">Read more</button>"
    card = f"<div><h3><a href=/other>Windmills</a></h3><p>They turn… {more}</p></div>"
    assert has_story(fetcher.fetch(site.add("/", app("", STORY + card))))
    assert "/clicked" not in site.paths


@pytest.mark.parametrize(("answer", "source"), [("", "browser_isolated"), (LATE, "fetch")])
def test_a_page_of_questions_goes_on_to_chrome_for_its_answers(fetcher, site, answer, source):
    item = "<div><h3><button aria-expanded=false>{}</button></h3><div class=collapse hidden>{}"
    items = "".join(item.format(question, answer) + "</div></div>" for question in ANSWERS)
    script = f"{ONE_AT_A_TIME} open('onclick', (c, p) => c.parentNode.after(p))"
    result = fetcher.fetch(site.add("/", app(script, STORY + items)), browser="auto")
    assert (result.verdict, result.source) == ("strong_ok", source)
    assert answer or has_answers(result)


@pytest.mark.parametrize(
    ("item", "is_opened"),
    [
        ("<div><button style='width: 100%'>{}</button></div>", True),
        ("<div><button>{}</button></div>", False),
    ],
    ids=["wide lines", "small buttons"],
)
def test_questions_that_declare_nothing(fetcher, site, item, is_opened):
    body = STORY + "".join(map(item.format, list(ANSWERS)[:2]))
    html = app(ONE_AT_A_TIME + "open('onclick', (c, p) => c.after(p))", body)
    content = fetcher.fetch(site.add("/", html)).content
    assert ("in winter?\n\nIt opens on the first Sunday" in content) == is_opened


@pytest.mark.parametrize(("name", "is_opened"), [("accordion-title", True), ("tool", False)])
def test_short_titles_are_opened_only_as_an_accordions(fetcher, site, name, is_opened):
    body = "".join(
        f"<div><button class={name} aria-expanded=false>Part {n}</button></div>" for n in "123"
    )
    script = f"{ONE_AT_A_TIME} open('onclick', (c, p) => c.after(p))"
    content = fetcher.fetch(site.add("/", app(script, STORY + body))).content
    assert [text in content for text in ANSWERS.values()] == [is_opened] * 3


@pytest.mark.parametrize(
    ("mode", "around", "is_opened"),
    [("open", "div", True), ("closed", "div", True), ("open", "aside", False)],
)
def test_answers_in_a_shadow_root(fetcher, site, mode, around, is_opened):
    questions = json.dumps("".join(map(FOLDS["headings"][0].format, ANSWERS)))
    script = f"""const root = host.attachShadow({{mode: '{mode}'}}); root.innerHTML = {questions};
        {ONE_AT_A_TIME.replace("story.", "root.")}
        open('onclick', (c, p) => c.parentNode.after(p))"""
    html = app(script, f"{STORY}<{around}><div id=host></div></{around}>")
    assert has_answers(fetcher.fetch(site.add("/", html), whole_page=True)) == is_opened


def test_tabs_in_a_shadow_root(fetcher, site):
    tabs = "<button role=tab aria-selected=true>Tours</button>"
    tabs += "<button role=tab aria-selected=false>Post</button>"
    inside = f"<div role=tablist>{tabs}</div><div role=tabpanel>Tours start at noon.</div>"
    script = f"""const root = host.attachShadow({{mode: 'open'}}); root.innerHTML = '{inside}';
        root.firstChild.lastChild.onclick = () => root.lastChild.textContent = LATE"""
    content = fetcher.fetch(site.add("/", app(script, f"{STORY}<div id=host></div>"))).content
    assert content.endswith(f"**Tours**\n\nTours start at noon.\n\n**Post**\n\n{LATE}")
