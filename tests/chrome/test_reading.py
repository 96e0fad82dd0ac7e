"""What is read from a rendered page: all that a reader can see or reveal, and no more."""

import json
import os
import signal
import subprocess
import threading
from pathlib import Path

import pytest

from adaptive_fetch import SyncFetcher
from adaptive_fetch_transports.chrome import render
from chrome.kit import AUTO, BINARIES, LATE, STORY, app, data, descendants, has_story
from support.pages import LOGIN, PARAGRAPHS, PAYWALL, TITLE, article, page
from support.server import Reply, in_turn


def in_order(content, texts):
    places = [content.find(text) for text in texts]
    return all(content.count(text) == 1 for text in texts) and places == sorted(places)


def test_shadow_roots_slots_and_frames_are_read_once_each_and_in_order(fetcher, site, other_site):
    one, two, three, four, five = PARAGRAPHS
    site.add(
        "/in/frame", app(f"setTimeout(add, 200, {json.dumps(four)})", '<a href="near">A link</a>')
    )
    foreign = other_site.add("/", page("<p>Words of another origin.</p>"))
    body = f"""<h1>{TITLE}</h1>
        <x-outer><p slot="end">{three}</p><p slot="none">Unslotted.</p></x-outer>
        <iframe src="/in/frame"></iframe><iframe srcdoc="<p>{five}</p>"></iframe>
        <iframe sandbox srcdoc="<p>{LATE}</p>"></iframe><iframe src="{foreign}"></iframe>"""
    script = f"""const outer = document.querySelector('x-outer').attachShadow({{mode: 'open'}});
        outer.innerHTML = `<p>{one}</p><x-inner></x-inner><slot name=end>Fallback.</slot>`;
        outer.querySelector('x-inner').attachShadow({{mode: 'open'}}).innerHTML = `{two}`"""
    result = fetcher.fetch(site.add("/", app(script, body)), whole_page=True)
    assert in_order(result.content, [*PARAGRAPHS, LATE]), result.content
    assert f"({site.url}/in/near)" in result.content
    assert not any(text in result.content for text in ("Unslotted", "Fallback", "another origin"))


def test_closed_shadow_roots_are_read_in_place_and_stay_closed(fetcher, site):
    one, two, three, four, five = PARAGRAPHS
    body = f"<h1>{TITLE}</h1><p>{one}</p><x-outer><p>{four}</p></x-outer><p id=end></p>"
    script = f"""const host = document.querySelector('x-outer');
        const outer = host.attachShadow({{mode: 'closed'}});
        outer.innerHTML = `<p>{two}</p><p hidden>Unseen.</p><x-inner></x-inner><slot></slot>`;
        const inner = outer.querySelector('x-inner').attachShadow({{mode: 'closed'}});
        document.createElement('div').attachShadow({{mode: 'closed'}}).innerHTML = 'Unseen.';
        setTimeout(() => {{
            inner.innerHTML = `<p>{three}</p>`;
            if (!host.shadowRoot) end.textContent = `{five}`;
        }}, 200)"""
    result = fetcher.fetch(site.add("/", app(script, body)), browser="required")
    assert in_order(result.content, PARAGRAPHS), result.content
    assert "Unseen" not in result.content


def test_a_declared_closed_root_is_read_once_its_element_takes_it_up(fetcher, site):
    body = f"<x-story><template shadowrootmode=closed>{STORY}</template></x-story>"
    script = """customElements.define('x-story', class extends HTMLElement {
        internals = this.attachInternals() })"""
    assert has_story(fetcher.fetch(site.add("/", app(script, body))))


def test_a_formula_that_is_only_drawn_is_read(fetcher, site):
    glyph = '<g data-mml-node="mi"><path data-c="1D465" d="M0 0L9 9H0Z"></path></g>'
    drawn = f'<svg width="20" height="20"><g data-mml-node="math">{glyph}</g></svg>'
    url = site.add("/", article(extra=f"<p>The height of the tide is called {drawn} here.</p>"))
    assert "is called $x$ here" in fetcher.fetch(url, browser="required").content


UNSEEN = [
    "display: none",
    "visibility: hidden",
    "opacity: 0",
    "font-size: 0",
    "color: white",
    "color: transparent",
    "background: navy; color: navy",
    "position: absolute; left: -9999px",
    "position: absolute; top: -9999px",
    "position: absolute; clip: rect(0 0 0 0)",
    "clip-path: inset(50%)",
    "height: 0; overflow: hidden",
    "text-indent: -9999px",
    "filter: blur(5px)",
    "filter: blur(5px); transition: filter 1s",
    "transform: scale(0)",
    "content-visibility: hidden",
    "position: fixed; bottom: 0; opacity: 0; transition: opacity 1s",
    "position: fixed; top: 0; right: 0; transform: translateX(100%)",
]


def test_text_that_styles_hide_is_left_out(fetcher, site):
    styles = "".join(f".c{n} {{ {style} }}" for n, style in enumerate(UNSEEN))
    body = "".join(f'<p class="c{n}">Secret: <b>{style}</b></p>' for n, style in enumerate(UNSEEN))
    body += """<noscript><p>Secret: noscript</p></noscript><dialog><p>Secret: dialog</p></dialog>
        <div style="max-height: 20px; overflow: hidden"><p>Shown.</p><p>Secret: cut off</p></div>
        <div style="background: red"><p style="background: #fff; color: #fff">Secret: card</p></div>
        <p>More</p><div><div class="c0">Secret: paid</div>
        <button>Subscribe to read more</button></div>"""
    url = site.add("/", app("", STORY + body, f"<style>{styles}</style>"))
    result = fetcher.fetch(url, whole_page=True, format="text")
    assert has_story(result)
    assert [line for line in result.content.splitlines() if "Secret" in line] == []


SEEN = {
    "details": "<details><summary>Why</summary><p>%s</p></details>",
    "tab": '<div role="tabpanel" class="off"><p>%s</p></div>',
    "controlled": '<button aria-controls="x">Answer</button><hr><div id="x" class="off">%s</div>',
    "accordion": '<h3><button aria-expanded="false">Why</button></h3><div hidden>%s</div>',
    "read more": '<div><span class="off">%s</span><button>Read more</button></div>',
    "clamped": '<div style="height: 9px; overflow: hidden"><p>A</p><p>%s</p></div>'
    "<button>More</button>",
    "found": '<div hidden="until-found">%s</div>',
    "visible again": '<div style="visibility: hidden"><p style="visibility: visible">%s</p></div>',
    "overridden": '<p hidden style="display: block">%s</p>',
    "contents": '<div style="display: contents"><p>%s</p></div>',
    "fades in": '<p style="opacity: 0; transition: opacity 1s">%s</p>',
    "next caption": '<p class="cap"></p>'
    '<p class="cap" style="position: fixed; opacity: 0; transition: opacity 1s">%s</p>',
    "next slide": '<p style="position: fixed; inset: 0; opacity: 0; transition: opacity 1s">%s</p>',
    "sharpens": "<style>@keyframes in { from { filter: blur(9px) } }</style>"
    '<p style="animation: in 60s">%s</p>',
    "on a picture": '<div style="position: relative"><p style="color: white">%s</p></div>',
    "over a sibling": '<div style="position: absolute; z-index: -1; width: 100%%; height: 60px;'
    ' background: navy"></div><p style="color: white; height: 60px">%s</p>',
    "pulled over a picture": '<img src="/a.png" width="600" height="99" style="display: block">'
    '<p style="color: white; margin-top: -60px; height: 60px">%s</p>',
    "over a pseudo-element": "<style>.hero::before { content: ''; position: absolute; z-index: -1;"
    ' width: 100%%; height: 40px; background: navy }</style><p class="hero" style="color: white">'
    "%s</p>",
    "shadowed": '<p style="color: white; text-shadow: 0 0 2px black">%s</p>',
    "outlined": '<p style="color: transparent; -webkit-text-stroke: 1px black">%s</p>',
    "inverted": '<p style="color: white; mix-blend-mode: difference">%s</p>',
    "gradient": '<p style="color: transparent; background: linear-gradient(red, blue) text">%s</p>',
    "skipped": '<p style="content-visibility: auto; margin-top: 5000px">%s</p>',
    "scrolled": '<div style="height: 20px; overflow: auto"><p>A</p><p>B</p><p>%s</p></div>',
    "sized again": '<div style="font-size: 0"><span style="font-size: 14px">%s</span></div>',
    "form": '<form><input name="childNodes"><input name="getAttribute"><input name="nodeType">'
    "<p>%s</p></form>",
}


def test_text_that_shows_or_that_a_control_reveals_is_kept(fetcher, site):
    body = "".join(f"<section>{html % f'Kept: {name}.'}</section>" for name, html in SEEN.items())
    url = site.add("/", app("", STORY + body, "<style>.off { display: none }</style>"))
    content = fetcher.fetch(url, whole_page=True).content
    assert [name for name in SEEN if content.count(f"Kept: {name}.") != 1] == []


def boxed(tag, style, parts, between=""):
    return between.join(f'<{tag} style="{style}">{part}</{tag}>' for part in parts)


def test_lines_and_paragraphs_are_those_that_the_layout_makes(fetcher, site):
    inline = "display: inline-block"
    lines = [
        boxed("div", inline, [boxed("div", inline, word) for word in ("Ebb", "tide")], " "),
        boxed("span", "display: inline-flex", [boxed("span", "", "Neap"), "tide"], " "),
        boxed("div", "display: flex", [boxed("span", "", ["Height", "4", "2"])]),
    ]
    body = boxed("span", "display: block", PARAGRAPHS) + boxed("section", "", lines)
    content = fetcher.fetch(site.add("/", app("", body)), whole_page=True).content
    assert content.strip().split("\n\n") == [*PARAGRAPHS, "Ebb tide", "Neap tide", "Height 4 2"]


IN_VIEW = {
    "pane in a shadow root": """const root = story.attachShadow({mode: 'open'});
        root.innerHTML = `<div style="position: fixed; inset: 0; overflow: auto">
            <slot></slot><p style="margin-top: 3000px; height: 9px"></p></div>`;
        new IntersectionObserver(([{isIntersecting, target}]) => {
            if (isIntersecting) target.textContent = LATE }).observe(root.querySelector('p'))""",
    "visible only while in view": """add(LATE);
        story.lastChild.style = 'visibility: hidden; margin: 2000px 0'; add('The end.');
        new IntersectionObserver(([{isIntersecting, target}]) => {
            target.style.visibility = isIntersecting ? 'visible' : 'hidden'
        }).observe(story.lastChild.previousSibling)""",
}


@pytest.mark.parametrize("how", IN_VIEW)
def test_text_that_shows_as_it_scrolls_into_view(fetcher, site, how):
    result = fetcher.fetch(site.add("/", app(f"show(); {IN_VIEW[how]}")))
    assert has_story(result) and LATE in result.content


OFFER = "<h2>Subscribe to continue reading</h2><p>This article is for subscribers only.</p>"
COVERS = {  # The style of the paid text, and that of the wall beside it.
    "panel": ("", "position: absolute; inset: 0; background: white"),
    "frosted glass": ("", "position: absolute; inset: 0; backdrop-filter: blur(8px)"),
    "scrim": ("margin-top: 100vh", "position: fixed; inset: 0; background: #0008"),
    "mask": ("mask-image: linear-gradient(black, transparent 9px)", ""),
    "faded out": ("opacity: 0; transition: opacity 1s", ""),
    "hidden beside a button": ("display: none", ""),
    "folded beside a button": ("height: 9px; overflow: hidden", ""),
}


@pytest.mark.parametrize("cover", COVERS)
def test_text_that_a_paywall_covers_is_not_returned(fetcher, site, cover):
    (teaser, *paid), (hidden, wall) = PARAGRAPHS, COVERS[cover]
    body = f"""<h1>{TITLE}</h1><p>{teaser}</p><div style="position: relative">
        <div style="{hidden}"><p>{"<p>".join(paid)}</div><button>Continue reading</button>
        <div class="paywall" style="{wall}">{OFFER}</div></div>"""
    result = fetcher.fetch(site.add("/", app("document.body.style.overflow = 'hidden'", body)))
    assert result.verdict == "paywall" and teaser in result.content
    assert not any(paragraph in result.content for paragraph in paid)


def test_a_paywall_that_is_not_open_is_no_wall(fetcher, site):
    style = "position: fixed; inset: 0; opacity: 0; transition: opacity 1s"
    closed = f'<div class="modal" style="{style}">{OFFER}</div>'
    result = fetcher.fetch(site.add("/", article(paragraphs=PARAGRAPHS[:3], extra=closed)))
    assert result.ok and "Subscribe" not in result.content


@pytest.mark.parametrize(
    ("statuses", "warnings"), [([500], [render.DATA_FAILED]), ([500, 200], []), ([401], [])]
)
def test_a_skeleton_that_stays_after_a_servers_error(fetcher, site, statuses, warnings):
    site.add("/rest", in_turn(*(Reply("", status) for status in statuses)))
    body = f'{STORY}<div class="skeleton" style="height: 99px"></div>'
    result = fetcher.fetch(site.add("/", app("fetch('/rest').then(() => fetch('/rest'))", body)))
    assert has_story(result) and result.warnings == warnings


def test_text_that_a_cookie_notice_covers_is_kept(fetcher, site):
    notice = '<div style="position: fixed; inset: 0; background: white">We use cookies.</div>'
    assert has_story(fetcher.fetch(site.add("/", app("", STORY + notice))))


def test_a_page_without_scripts_reads_the_same_as_over_http(fetcher, site):
    extra = """<pre><code class="language-python">\ndef f():\n    return a &lt; b</code></pre>
        <table><tr><th>Mill</th><th>Year</th></tr><tr><td>Eling</td><td>1785</td></tr></table>
        <p>Its power is <math><mi>P</mi><mo>=</mo><mi>E</mi></math>, as the 방앗간 shows.</p>
        <p><img src="/mill.png" alt="The mill at low tide"></p>"""
    head = """<meta charset="euc-kr"><meta name="author" content="The Mill Society">
        <script type="application/ld+json">{"@type": "Article", "name": "<!-- 1 < 2"}</script>"""
    body = article(head=head, extra=extra).encode("euc-kr")
    url = site.add("/", body, content_type="text/html")
    rendered, plain = fetcher.fetch(url), fetcher.fetch(url, browser="never")
    assert "방앗간" in rendered.content
    assert (rendered.content, rendered.metadata) == (plain.content, plain.metadata)


DARK = '<meta name="color-scheme" content="dark">'
SANDBOXED = f'<iframe sandbox srcdoc="{STORY}"></iframe>'
UNUSUAL = {
    "dark theme": Reply(article(head=DARK)),
    "sandboxed": Reply(article(), headers={"Content-Security-Policy": "sandbox"}),
    "trusted types": Reply(
        page(SANDBOXED), headers={"Content-Security-Policy": "require-trusted-types-for 'script'"}
    ),
    "written anew": Reply(app(f"setTimeout(() => document.write({json.dumps(STORY)}), 50)")),
    "reloads for ever": Reply(app("show(); setTimeout(() => location.reload(), 100)")),
    "frameset": Reply('<frameset><frame src="/inner"></frameset>'),
    "no type": Reply(article(), content_type=None),
    "XHTML": Reply(
        f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{STORY}</body></html>',
        content_type="application/xhtml+xml",
    ),
}


@pytest.mark.parametrize("kind", UNUSUAL)
def test_unusual_documents(fetcher, site, kind):
    site.add("/inner", article())
    result = fetcher.fetch(site.add("/", lambda _: UNUSUAL[kind]))
    assert result.warnings == [] and has_story(result)


def test_a_page_cannot_break_the_reader_or_the_connection(fetcher, site):
    site.add("/odd", b'"\\ud800 \xff"', content_type="application/json")
    script = """show(); add('Half \\ud800 a pair, and \\x1b[31m.'); document.title = '\\udc00';
        fetch('/odd', {method: 'POST', body: '\\ud800'}); alert('\\ud800');
        Array.from = JSON.stringify = getComputedStyle = Promise = Array.prototype.push = null"""
    result = fetcher.fetch(site.add("/", app(script)))
    assert has_story(result) and "\x1b" not in result.content
    result.content.encode()


@pytest.mark.parametrize("name", ["children", "closest", "matches", "style", "textContent"])
def test_a_forms_field_may_bear_the_name_of_a_property(fetcher, site, name):
    form = f"<form><input name={name}><h3><button aria-expanded=false>Why?</button></h3><p hidden>"
    body = (
        f"{STORY}<div style='display: grid'>{f'{form}</p></form><div hidden>No.</div>' * 2}</div>"
    )
    assert has_story(fetcher.fetch(site.add("/", app("", body))))


def test_an_article_that_a_script_moves_out_of_a_hidden_node(fetcher, site):
    body = f"<main>Loading…</main><div hidden id=late>{STORY}</div>"
    script = "<script>document.querySelector('main').replaceChildren(...late.childNodes)</script>"
    assert has_story(fetcher.fetch(site.add("/", page(body + script)), browser="auto"))


GAP = '<div style="height: 2500px"></div>'
LAZY = {
    "observer": """new IntersectionObserver(([entry]) => entry.isIntersecting && fill())
        .observe(mark)""",
    "listener": """addEventListener('scroll', () => { const {top} = mark.getBoundingClientRect();
        if (top > 0 && top < innerHeight) fill() })""",
    "pane": """Object.assign(story.style, {height: '90vh', overflow: 'auto'});
        story.addEventListener('scroll', () => story.scrollTop > 3000 && fill())""",
    "pane in a page that scrolls too": """
        Object.assign(story.style, {height: '110vh', overflow: 'auto'});
        story.addEventListener('scroll', () => story.scrollTop > 3000 && fill())""",
    "pane's property": """Object.assign(story.style, {height: '90vh', overflow: 'auto'});
        story.onscroll = () => story.scrollTop > 3000 && fill()""",
    "shown only in view": """mark.textContent = LATE; mark.style.opacity = 0;
        new IntersectionObserver(([entry]) => { mark.style.opacity = +entry.isIntersecting })
        .observe(mark)""",
}


@pytest.mark.parametrize("how", LAZY)
def test_a_section_that_loads_on_scroll(fetcher, site, how):
    data(site, "/more", LATE, after=0.1)
    script = f"const fill = async () => {{ mark.textContent = await get('/more') }}; {LAZY[how]}"
    result = fetcher.fetch(site.add("/", app(script, f"{STORY}{GAP}<p id=mark></p>{GAP}")))
    assert (result.verdict, result.warnings) == ("strong_ok", [])
    assert in_order(result.content, [*PARAGRAPHS, LATE])


def feed(site, pages):
    data(site, "/page", 0)
    script = f"""let count = 0; new IntersectionObserver(async ([entry]) => {{
        if (!entry.isIntersecting || count === {pages}) return;
        await get('/page?n=' + count);
        add(`Entry ${{++count}}. ${{LATE}}`); story.lastChild.style.height = '1200px';
    }}).observe(story.parentNode.appendChild(document.createElement('hr')))"""
    return site.add("/", app(script, STORY))


def test_a_feed_that_ends_is_read_to_its_end(fetcher, site):
    result = fetcher.fetch(feed(site, 4), whole_page=True)
    assert result.warnings == [] and in_order(result.content, [f"Entry {n}." for n in range(1, 5)])


def test_an_endless_feed_stops_with_a_warning(fetcher, site):
    result = fetcher.fetch(feed(site, -1), whole_page=True)
    assert (result.verdict, result.reason, result.warnings) == (
        "weak_ok",
        "partial",
        [render.ENDLESS],
    )
    assert in_order(result.content, [f"Entry {n}." for n in range(1, 5)])
    assert len(site.paths) < 3 * render.SCROLL_ROUNDS


def test_a_late_frame_is_not_the_end_of_a_feed(fetcher, site):
    url = feed(site, 6)
    drawing = [pid for pid, line in descendants().items() if "gpu-process" in line]

    def send(number):
        for pid in drawing:
            os.kill(pid, number)

    resume = threading.Timer(0.8, send, [signal.SIGCONT])

    def page(request):
        if request.path.endswith("n=2"):
            send(signal.SIGSTOP)
            resume.start()
        return Reply("0", content_type="application/json")

    site.add("/page", page)
    result = fetcher.fetch(url, whole_page=True)
    resume.join()
    assert drawing and "Entry 6." in result.content


@pytest.mark.parametrize(("wall", "verdict"), [(PAYWALL, "paywall"), (LOGIN, "auth_required")])
def test_a_wall_that_a_script_puts_up(fetcher, site, wall, verdict):
    script = f"document.documentElement.innerHTML = {json.dumps(wall)}"
    result = fetcher.fetch(site.add("/", app(script)), browser="auto")
    assert (result.verdict, result.human_action_needed) == (verdict, True)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply("", 404), "not_found"),
        (Reply("<h1>Oops</h1>", 500), "server_error"),
        (Reply("", 401, {"WWW-Authenticate": 'Basic realm="x"'}), "login"),
        (Reply("", 302, {"Location": "/"}), "redirect_loop"),
        (Reply("", 302, {"Location": "ftp://127.0.0.1/"}), "unsupported_scheme"),
        (Reply("", 302, {"Location": "http://me:word@127.0.0.1/"}), "credential_url"),
        (Reply(b"PK\3\4" + bytes(99), content_type="application/zip"), "unsupported_type"),
        (Reply(bytes(99), content_type=None), "unsupported_type"),
        (Reply(app("location = '/?' + Math.random()")), "redirect_loop"),
        (Reply("", 204), "empty"),
        (Reply(app("setTimeout(() => location = 'about:blank', 50)")), "empty"),
        (None, "connection"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_answers_that_are_no_page(fetcher, site, reply, reason):
    result = fetcher.fetch(site.add("/", lambda _: reply))
    assert (result.reason, result.ok, result.chrome_required) == (reason, False, True)


@pytest.mark.parametrize("headers", [{}, {"Content-Disposition": "attachment"}])
def test_a_file_is_read_as_over_http(fetcher, site, headers):
    url = site.add("/a.txt", "\n\n".join(PARAGRAPHS), headers=headers, content_type="text/plain")
    result = fetcher.fetch(url)
    assert has_story(result) and result.content_type == "text/plain"


@pytest.mark.parametrize(
    "reply",
    [
        Reply(page("x " * 50_000)),
        Reply(app("add('x '.repeat(50000))")),
        Reply("x " * 50_000, content_type="text/plain"),
    ],
    ids=["served", "rendered", "file"],
)
def test_max_bytes(fetcher, site, reply):
    assert fetcher.fetch(site.add("/", lambda _: reply), max_bytes=20_000).reason == "too_large"


def test_a_page_that_is_cut_off_is_partial(fetcher, site):
    parsed = threading.Event()
    site.add("/parsed", lambda request: parsed.set() or Reply(""))
    whole = bytes(Reply(article() + "<script>fetch('/parsed')</script>" + " " * 999))

    def cut_off(request):
        request.socket.sendall(whole[:-999])
        parsed.wait(10)  # Chrome drops what it has not parsed by the time of the hang-up.

    result = fetcher.fetch(site.add("/", cut_off))
    assert result.verdict == "weak_ok" and render.CUT_OFF in result.warnings, result.summary


def test_a_page_that_is_cut_off_before_its_text_is_no_timeout(fetcher, site):
    whole = bytes(Reply("<!doctype html><title>Mills</title>" + " " * 3000))
    result = fetcher.fetch(site.add("/", lambda request: request.socket.sendall(whole[:-999])))
    assert result.reason == "bad_response", result.summary


@pytest.fixture(scope="module")
def bundles(tmp_path_factory):
    here, folder = Path(__file__).parent, tmp_path_factory.mktemp("apps")
    esbuild = here / "node_modules/.bin/esbuild"
    assert esbuild.exists(), "run: npm install --prefix tests/chrome --no-package-lock"
    flags = "--bundle --splitting --format=esm --jsx=automatic --minify --log-level=error"
    entries = [here / "apps/react.jsx", here / "apps/vue.js"]
    subprocess.run([esbuild, *entries, *flags.split(), f"--outdir={folder}"], check=True)
    return list(folder.iterdir())


@pytest.mark.parametrize("binary", BINARIES)
def test_react_and_vue_applications(site, bundles, binary):
    for bundle in bundles:
        site.add(f"/{bundle.name}", bundle.read_bytes(), content_type="text/javascript")
    data(site, "/api/route", {"next": "/api/story"}, after=0.1)
    data(site, "/api/story", {"title": TITLE, "paragraphs": PARAGRAPHS}, after=0.1)
    data(site, "/api/ending", {"text": LATE}, after=0.1)
    urls = [
        site.add(
            f"/{name}",
            page(f'<div id="root"></div><script type="module" src="/{name}.js"></script>'),
        )
        for name in ("react", "vue")
    ]
    with SyncFetcher(**AUTO, chrome_path=binary) as fetcher:
        for result in fetcher.fetch_all(urls):
            assert (result.verdict, result.source) == ("strong_ok", "browser_isolated")
            assert in_order(result.content, [*PARAGRAPHS, "chunk of their own", LATE]), (
                result.content
            )
            assert "Loading" not in result.content and "draft" not in result.content


@pytest.mark.parametrize(
    ("markup", "written"),
    [
        ('<div class="mono">if tide:\n\n    turn()</div>', "```\nif tide:\n\n    turn()\n```"),
        (
            '<div class="cm-content"><div class="mono">if tide:</div><div><br></div>'
            '<div class="mono">    turn()</div></div>',
            "```\nif tide:\n\n    turn()\n```",
        ),
        ('<p>Flour is <span class="was">$20</span> $10.</p>', "Flour is ~~$20~~ $10."),
    ],
    ids=["code", "editor", "old price"],
)
def test_a_style_sheet_makes_code_and_strikes_text_out(fetcher, site, markup, written):
    sheet = ".mono {white-space: pre; font-family: monospace} .was {text-decoration: line-through}"
    html = article(extra=f"<style>{sheet}</style>{markup}")
    assert written in fetcher.fetch(site.add("/", html), whole_page=True).content


@pytest.mark.parametrize(
    "font", ["document.fonts.load('1em f')", "new FontFace('g', 'url(/f)').load()"]
)
def test_an_app_that_waits_for_its_font(fetcher, site, font):
    head = "<style>@font-face { font-family: f; src: url(/f) } p { font-family: f }</style>"
    assert has_story(fetcher.fetch(site.add("/", app(f"{font}.then(show)", head=head))))
    assert site.paths == ["/"]


@pytest.mark.parametrize("loading", ["eager", "lazy"])
def test_an_image_that_takes_its_size_from_its_file_is_kept(fetcher, site, loading):
    images = '<img src="/a.png" alt="A wheel"><p style="overflow: hidden"><img src="/b.png"></p>'
    images = images.replace("<img", f"<img loading={loading}")
    body = f"{STORY}<div style='height: 9000px'></div>{images}<p>{LATE}</p>"
    content = fetcher.fetch(
        site.add("/", app("", body, "<style>img {display: block}</style>"))
    ).content
    assert f"![A wheel]({site.url}/a.png)" in content and f"{site.url}/b.png" in content


@pytest.mark.parametrize(
    ("caption", "is_kept"), [("<button aria-expanded=false>Show</button>", True), ("Mills", False)]
)
def test_the_rows_of_a_folded_table_are_kept(fetcher, site, caption, is_kept):
    table = f"""<table><caption>{caption}</caption><tr><th>Mill<th>Year
        <tr style="display: none"><td>Eling<td>1785</table>"""
    content = fetcher.fetch(site.add("/", app("", STORY + table)), whole_page=True).content
    assert ("| Eling | 1785 |" in content) == is_kept


def test_footnotes_that_a_script_shows_one_at_a_time_are_kept(fetcher, site):
    notes = (
        f'<p>See<sup><a href="#n">1</a></sup></p><ol class="footnotes" hidden><li id=n>{LATE}</ol>'
    )
    assert LATE in fetcher.fetch(site.add("/", app("", STORY + notes))).content
