"""Knowing when a page is done. Server-side counts, not a stopwatch, show what was not awaited."""

import json
import threading
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from adaptive_fetch.ladder.browser import render as policy
from adaptive_fetch_transports.chrome import settling
from chrome.kit import LATE, STORY, app, data, has_story
from support.pages import CHALLENGE, PARAGRAPHS, article, page
from support.server import Reply

ARRIVALS = {
    "timer": "setTimeout(() => add(LATE), 700)",
    "timer given as code": "window.late = () => add(LATE); setTimeout('late()', 300)",
    "timers given as code that run after they are due": """let left = 150;
        window.step = () => left-- ? setTimeout('step()', 0) : add(LATE); step()""",
    "interval given as code": """window.late = () => { clearInterval(once); add(LATE) };
        const once = setInterval('late()', 1200)""",
    "interval that fires once": """const once = setInterval(() => {
        clearInterval(once); add(LATE) }, 1200)""",
    "interval that counts down": """let left = 6; const count = setInterval(() => {
        if (!--left) { clearInterval(count); add(LATE) } }, 100)""",
    "equal pauses": """(async () => {
        await sleep(200); await sleep(200); await sleep(200); await sleep(200); add(LATE) })()""",
    "timer that counts down": """const step = (left) =>
        left ? setTimeout(() => step(left - 1), 100) : add(LATE); step(8)""",
    "interval that is never cleared": "let n = 0; setInterval(() => ++n == 8 && add(LATE), 100)",
    "pauses in a loop, beside a poll": """setInterval(() => get('/step'), 50); (async () => {
        for (let n = 0; n < 9; n++) await sleep(100); add(LATE) })()""",
    "progress bar": """const end = Date.now() + 800; (function draw() {
        story.style.borderTopWidth = (end - Date.now()) / 100 + 'px';
        if (Date.now() < end) requestAnimationFrame(draw); else add(LATE) })()""",
    "end of an animation": "story.animate({opacity: [0.5, 1]}, 3000).onfinish = () => add(LATE)",
    "delayed entrance": """add(LATE);
        story.lastChild.animate({opacity: [0, 1]}, {delay: 2000, duration: 300, fill: 'both'})""",
    "scheduled task": "scheduler.postTask(() => add(LATE), {delay: 300})",
    "request named like tracking": "get('/api/track/7').then(add)",
    "numbered requests between pauses": """(async () => {
        for (let n = 0; n < 7; n++) { await get('/part/' + n); await sleep(80) } add(LATE) })()""",
    "request": "get('/slow').then(add)",
    "XMLHttpRequest": """const x = new XMLHttpRequest(); x.open('GET', '/slow');
        x.onload = () => add(JSON.parse(x.response)); x.send()""",
    "chained requests": """(async () => {
        for (let n = 0; n < 6; n++) await get('/step?n=' + n); add(await get('/slow')) })()""",
    "requests between equal pauses": """(async () => {
        for (const path of ['/step', '/other', '/third']) { await sleep(200); await get(path) }
        await sleep(200); add(LATE) })()""",
    "retries": """(async () => { for (let pause = 50; ; pause *= 2) {
        const answer = await fetch('/flaky'); if (answer.ok) return add(await answer.json());
        await sleep(pause) } })()""",
    "poll while it says Loading": """add('Loading…'); (async () => { let text;
        while (!(text = await get('/job'))) await sleep(100);
        story.lastChild.innerText = text })()""",
    "long timer behind a spinner": """story.innerHTML += '<p role=progressbar style="height: 9px">';
        setTimeout(() => { story.lastChild.remove(); add(LATE) }, 3600)""",
    "long timer behind a skeleton": """add(''); story.lastChild.className = 'MuiSkeleton-root';
        story.lastChild.style.height = '9px';
        setTimeout(() => { story.lastChild.remove(); add(LATE) }, 3600)""",
    "script": "load('/s.js')",
    "typed letter by letter": """let n = 0; add(''); const typing = setInterval(() => {
        story.lastChild.textContent = LATE.slice(0, n += 4);
        if (n > LATE.length) clearInterval(typing) }, 30)""",
    "animation frames": "requestAnimationFrame(() => requestAnimationFrame(() => add(LATE)))",
    "numbered paragraphs": """let n = 0; const next = () => {
        add(++n < 5 ? `Part ${n} has the very same words as the others.` : LATE);
        if (n < 5) setTimeout(next, 150) }; next()""",
    "body that follows its headers": "get('/halting').then(add)",
    "idle callback": "requestIdleCallback(() => add(LATE))",
    "load event": "addEventListener('load', () => setTimeout(add, 100, LATE))",
    "worker": "new Worker('/worker.js').onmessage = (event) => add(event.data)",
    "worker that first says it is ready": """const worker = new Worker('/echo.js');
        worker.onmessage = ({data}) => data ? add(data) : worker.postMessage(LATE)""",
    "event stream": "new EventSource('/events').onmessage = (event) => add(event.data)",
    "IndexedDB": "indexedDB.open('notes').onsuccess = () => add(LATE)",
    "time slices": """const {port1, port2} = new MessageChannel(); let left = 40;
        port1.onmessage = () => { for (const end = Date.now() + 5; Date.now() < end;);
            left-- ? port2.postMessage(0) : add(LATE) }; port2.postMessage(0)""",
}


@pytest.mark.parametrize("how", ARRIVALS)
def test_text_that_is_on_its_way_is_awaited_though_the_page_looks_whole(fetcher, site, how):
    data(site, "/slow", LATE, after=0.4)
    data(site, "/api/track/7", LATE, after=0.1)
    for path in ("/step", "/other", "/third", *(f"/part/{n}" for n in range(7))):
        data(site, path, 0, after=0.03)
    site.add("/s.js", "setTimeout(() => add(LATE), 200)", content_type="text/javascript")
    worker = "fetch('/slow').then((r) => r.json()).then(postMessage)"
    site.add("/worker.js", worker, content_type="text/javascript")
    echo = "postMessage(0); onmessage = ({data}) => setTimeout(() => postMessage(data), 300)"
    site.add("/echo.js", echo, content_type="text/javascript")

    def events(request):
        request.socket.sendall(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n")
        site.closing.wait(0.3)
        request.socket.sendall(f"data: {LATE}\n\n".encode())
        site.closing.wait()

    def halting(request):
        whole = bytes(Reply(json.dumps(LATE), headers={"Cache-Control": "no-store"}))
        request.socket.sendall(whole[: -len(LATE) - 2])
        site.closing.wait(0.4)
        request.socket.sendall(whole[-len(LATE) - 2 :])

    def after(rounds, early):
        def answer(request):
            site.closing.wait(0.15)
            return Reply(json.dumps(LATE)) if site.paths.count(request.path) > rounds else early

        return answer

    site.add("/flaky", after(3, Reply("", 503)))
    site.add("/job", after(5, Reply("null")))
    site.add("/events", events)
    site.add("/halting", halting)
    result = fetcher.fetch(site.add("/", app(f"show(); {ARRIVALS[how]}")))
    assert (result.verdict, result.warnings) == ("strong_ok", [])
    assert has_story(result) and LATE in result.content


def test_text_from_a_websocket(fetcher, site):
    def speak(socket):
        site.closing.wait(0.3)
        socket.send(LATE)
        with suppress(ConnectionClosed):  # A closed tab says no goodbye.
            list(socket)

    with serve(speak, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"ws://127.0.0.1:{server.socket.getsockname()[1]}/"
        script = f"show(); new WebSocket('{address}').onmessage = (event) => add(event.data)"
        assert LATE in fetcher.fetch(site.add("/", app(script))).content


STREAMS = {
    "event stream": "new EventSource('/parts').onmessage = (event) => add(event.data)",
    "body": """fetch('/parts').then(async ({body}) => {
        for await (const part of body.pipeThrough(new TextDecoderStream())) add(part) })""",
}


@pytest.mark.parametrize("how", STREAMS)
def test_a_stream_is_followed_for_as_long_as_it_brings_text(fetcher, site, how, monkeypatch):
    monkeypatch.setattr("adaptive_fetch_transports.chrome.traffic.REQUEST_SECONDS", 1.5)

    def parts(request):
        request.socket.sendall(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n")
        for paragraph in PARAGRAPHS:
            site.closing.wait(0.45)
            request.socket.sendall(f"data: {paragraph}\n\n".encode())
        site.closing.wait()

    site.add("/parts", parts)
    url = site.add("/", app(STREAMS[how], f"<p>{' '.join([LATE] * 8)}</p>"))
    assert has_story(fetcher.fetch(url))


def test_a_shell_with_long_navigation_is_filled_by_a_slow_request(fetcher, site):
    data(site, "/results", STORY, after=1.5)
    links = "".join(f'<li><a href="/{n}">Department number {n}</a></li>' for n in range(80))
    script = "fetch('/results').then((r) => r.json()).then((html) => { found.innerHTML = html })"
    body = f'<nav><ul>{links}</ul></nav><main id="found">0 results</main><script>{script}</script>'
    result = fetcher.fetch(site.add("/", page(body)), browser="auto")
    assert (result.verdict, result.source, result.session) == (
        "strong_ok",
        "browser_isolated",
        "isolated",
    )
    assert result.chrome_used and not result.chrome_required
    assert has_story(result) and "0 results" not in result.content


POLLS = {
    "interval": "setInterval(() => get('/status?t=' + Date.now()), 200)",
    "timer": "(function again() { get('/status'); setTimeout(again, 200) })()",
    "loop": """(async () => {
        for (let n = 0; ; n++) { await get('/status?n=' + n); await sleep(200) } })()""",
    "ticker": """add(''); setInterval(async () => { await get('/status');
        story.lastChild.textContent = 'Updated at ' + Date.now() }, 200)""",
    "log": "setInterval(async () => { await get('/status'); add('Checked ' + Date.now()) }, 200)",
    "animation": """(function draw() { story.style.left = Math.random() + 'px';
        requestAnimationFrame(draw) })(); setInterval(() => get('/status'), 200)""",
    "conditional": """(function again() {
        if (!document.hidden) get('/status').then(() => setTimeout(again, 200)) })()""",
    "carousel": """add(''); let n = 0; setInterval(() => get('/status'), 200);
        setInterval(() => { story.lastChild.textContent = n++ % 2 ? 'Ebb' : 'Flow' }, 100)""",
    "distant reload given as code": """setTimeout('location.reload()', 60000);
        setInterval(() => get('/status'), 200)""",
    "answer never read": "fetch('/unread'); setInterval(() => get('/status'), 200)",
    "ads": """fetch('/ads/slot'); setInterval(() => get('/status'), 200);
        load('/analytics.js'); load('/ads/timer.js')""",
}


@pytest.mark.parametrize("poll", POLLS)
def test_polls_ads_and_a_stuck_image_are_not_awaited(fetcher, site, poll):
    data(site, "/status", {})
    site.add("/ads/timer.js", "setTimeout(() => {}, 3400)", content_type="text/javascript")
    site.add("/unread", "{}", headers={"Cache-Control": "no-store"})
    for path in ("/stuck.png", "/ads/slot", "/analytics.js"):
        site.add(path, lambda _: site.closing.wait() and None)
    script = f"show(); story.innerHTML += '<img src=/stuck.png alt=Mill>'; {POLLS[poll]}"
    result = fetcher.fetch(site.add("/", app(script)))
    assert (result.verdict, result.warnings) == ("strong_ok", []) and has_story(result)
    assert sum(path.startswith("/status") for path in site.paths) < 15  # The bound would be 30.


def test_a_long_page_is_not_awaited_for_a_silent_loop(fetcher, site):
    script = """show(); add('The wheel turns on the ebb. '.repeat(150)); const start = Date.now();
        setInterval(() => { if (Date.now() > start + 3000) add(LATE) }, 100)"""
    result = fetcher.fetch(site.add("/", app(script)))
    assert has_story(result) and LATE not in result.content


def test_a_request_that_outlasts_the_usual_wait_is_awaited_while_the_page_says_loading(
    fetcher, site, monkeypatch
):
    monkeypatch.setattr("adaptive_fetch_transports.chrome.traffic.REQUEST_SECONDS", 0.1)
    data(site, "/slow", LATE, after=0.8)
    script = (
        "show(); add('Loading…'); get('/slow').then((text) => story.lastChild.textContent = text)"
    )
    assert LATE in fetcher.fetch(site.add("/", app(script))).content


def test_content_that_never_comes_makes_the_page_partial(fetcher, site):
    site.add("/never", lambda _: site.closing.wait() and None)
    result = fetcher.fetch(
        site.add("/", app("show(); add('Loading…'); get('/never')")), timeout=2.5
    )
    assert (result.verdict, result.reason) == ("weak_ok", "partial") and has_story(result)
    assert settling.STILL_LOADING in result.warnings


def test_a_shell_waits_for_a_job_that_it_polls(fetcher, site):
    site.add("/job", lambda _: Reply(json.dumps(site.paths.count("/job") > 6)))
    script = "(async () => { while (!await get('/job')) await sleep(150); show() })()"
    assert has_story(fetcher.fetch(site.add("/", app(script))))


def test_a_shell_that_stays_one_is_empty_and_no_longer_needs_chrome(fetcher, site, monkeypatch):
    monkeypatch.setattr(policy, "IDLE_PATIENCE", 0.2)
    result = fetcher.fetch(site.add("/", app("throw new Error('broken')")), browser="auto")
    assert (result.verdict, result.reason) == ("error", "empty")
    assert result.chrome_used and not result.chrome_required


def test_a_shell_whose_data_never_comes_is_a_timeout(fetcher, site):
    site.add("/never", lambda _: site.closing.wait() and None)
    result = fetcher.fetch(site.add("/", app("get('/never').then(show)")), timeout=2)
    assert (result.verdict, result.reason) == ("error", "timeout")


def test_a_check_that_clears_by_itself_is_waited_out(fetcher, site):
    script = """<script>let left = 6; setInterval(() => {
        if (!left--) { document.cookie = 'passed=1'; location.reload() } }, 150)</script>"""

    def guarded(request):
        return Reply(article()) if request.headers["cookie"] else Reply(CHALLENGE + script, 403)

    result = fetcher.fetch(site.add("/", guarded), browser="auto")
    assert (result.verdict, result.status, result.human_action) == ("strong_ok", 200, False)
    assert "waf_detected" in result.safety_flags


def test_a_check_is_never_clicked(fetcher, site, monkeypatch):
    monkeypatch.setattr(policy, "IDLE_PATIENCE", 0.3)
    box = "<input type=checkbox onclick=\"fetch('/clicked')\">"
    box += "<script>if (confirm('OK?')) fetch('/clicked')</script>"
    result = fetcher.fetch(site.add("/", CHALLENGE + box, 403))
    assert (result.verdict, result.human_action_needed) == ("challenge", True)
    assert "/clicked" not in site.paths


@pytest.mark.parametrize(
    "start",
    [
        Reply("", 302, {"Location": "/new/"}),
        Reply(page("Moving", head='<meta http-equiv="refresh" content="1; url=/new/">')),
        Reply(app("setTimeout(() => location.replace('/new/'), 100)")),
    ],
    ids=["302", "refresh", "script"],
)
def test_the_final_url_and_links_belong_to_a_redirects_target(fetcher, site, start):
    target = site.add("/new/", article(extra='<p>There is <a href="more">more</a> to read.</p>'))
    result = fetcher.fetch(site.add("/", lambda _: start))
    assert result.final_url == target and f"({target}more)" in result.content


def test_a_selector_waits_for_its_element(fetcher, site, monkeypatch):
    script = "show(); setInterval(() => { story.lastChild.id = 'late' }, 1200)"
    url = site.add("/", app(script))
    assert fetcher.fetch(url, selector="#late").content.strip() == PARAGRAPHS[-1]
    monkeypatch.setattr(policy, "IDLE_PATIENCE", 0.1)
    assert fetcher.fetch(site.add("/b", article()), selector="#late").reason == "selector_no_match"
