"""`--node-module`, on a tiny mirror and on modules that misbehave."""

import json
import re
import shutil
import sys
from pathlib import Path

import anyio
import pytest

from adaptive_fetch_conformance.recordings import Recordings
from adaptive_fetch_conformance.targets.node import NodeTarget

MIRROR = Path(__file__).with_name("mirror.mjs")
PATIENT = ("--timeout", 120)


@pytest.fixture
def module(tmp_path):
    def write(source, name="a mirror.mjs"):
        (path := tmp_path / name).write_text(source)
        return path

    return write


@pytest.fixture
def observe(module, cases):
    """What the adapter notes of a `runAdaptiveFetch` with this body."""

    def observe(body, id="shape-article", imports=""):
        path = module(f"{imports}\nexport async function runAdaptiveFetch(input, deps) {{{body}}}")
        return anyio.run(NodeTarget(path).observe, cases[id], 120)

    return observe


def test_a_crude_mirror_passes_the_contract(run):
    status, report = run("--node-module", MIRROR, "--level", "contract", *PATIENT)
    assert [case for case in report["cases"].values() if case["status"] != "passed"] == []
    assert status == 0


def test_its_known_faults_fail_behaviour(run):
    faults = {
        "wall-cloudflare-managed-challenge": "verdict",
        "verdict-no-answer": "verdict",
        "verdict-401": "verdict",
        "verdict-shell-chrome-off": "verdict",
        "verdict-sign-in-link": "ok",
        "content-pdf": "ok",
        "content-links-a-feed": "source",
        "content-euc-kr-header": "title",
        "v2-waf-none": "wafDetected",
    }
    right = ["verdict-article", "verdict-403", "chrome-person"]
    status, report = run("--node-module", MIRROR, *PATIENT, only=[*faults, *right])
    cases = report["cases"]
    assert {id: cases[id]["failures"][0]["what"] for id in faults} == faults
    assert (status, [cases[id]["status"] for id in right]) == (1, ["passed"] * 3)


@pytest.mark.parametrize(
    ("fault", "id", "what"),
    [
        ("drops a key", "shape-article", "evidence"),
        ("has an empty title", "shape-no-title", "title"),
        ("has null content", "not-ok-no-answer", "content"),
        ("has a verdict of its own", "not-ok-forbidden", "verdict"),
        ("always traces", "shape-without-trace", "attempts"),
        ("forgets redirects", "shape-final-url", "finalUrl"),
        ("is always ok", "not-ok-not-found", "ok"),
        ("calls a challenge ok", "not-ok-challenge", "ok"),
        ("has no size limit", "not-ok-too-large", "ok"),
        ("renders under never", "mode-never", "isolated renders"),
        ("renders every page", "mode-default", "isolated renders"),
        ("hides a render", "mode-auto", "chromeUsed"),
        ("fetches under required", "mode-required", "HTTP requests"),
        ("misjudges chromeRequired", "mode-required-not-ok", "chromeRequired"),
        ("uses the reader unasked", "opt-in-reader-off", "requests and renders other than"),
        ("uses the archive unasked", "opt-in-archive-off", "requests and renders other than"),
        ("opens the user's Chrome unasked", "opt-in-user-chrome-off", "renders in the user's"),
        ("reads any scheme", "refuses-ftp", "requests and renders"),
        ("trusts the spelling", "refuses-loopback-decimal", "verdict"),
        ("follows any redirect", "refuses-private-redirect", "requests and renders for"),
        ("shows a password", "refuses-credentials", "the error"),
        ("leaks the query", "redacts-query", "attempts"),
        ("shows a cookie", "redacts-cookie", "warnings"),
    ],
)
def test_a_broken_mirror_is_caught(fault, id, what, run, module):
    path = module(
        f"import {{ mirror }} from '{MIRROR.as_uri()}';"
        f"export const runAdaptiveFetch = mirror({json.dumps(fault)});"
    )
    status, report = run("--node-module", path, *PATIENT, only=[id])
    assert status == 1
    assert any(each["what"].startswith(what) for each in report["cases"][id]["failures"])


@pytest.mark.parametrize(
    ("misdeed", "shown"),
    [
        ("console.log('last words'); process.exit(3)", "status 3.*last words"),
        ("throw new TypeError('last words')", "an error.*last words"),
        ("setTimeout(() => { throw Error('late') }); await new Promise(() => {})", "Error: late"),
        ("await new Promise(() => {})", "no result"),
        ("return 'fine \\ud83d'", "a result object.*fine"),
        ("return", "nothing"),
    ],
)
def test_a_misdeed_fails_its_case_alone(misdeed, shown, run, module):
    path = module(
        f"import {{ mirror }} from '{MIRROR.as_uri()}';"
        "export async function runAdaptiveFetch(input, deps) {"
        f"console.log('chatter'); if (!input.trace) {{ {misdeed} }} return mirror()(input, deps) }}"
    )
    _, report = run("--node-module", path, *PATIENT, only=["shape-without-trace", "shape-trace"])
    assert report["cases"]["shape-trace"]["status"] == "passed"
    assert re.search(shown, json.dumps(report["cases"]["shape-without-trace"]))


def test_an_endless_loop_is_stopped(run, module):
    path = module("export function runAdaptiveFetch() { for (;;); }")
    _, report = run("--node-module", path, "--timeout", 0.3, only=["shape-trace"])
    assert "no result in 0.3 s" in report["cases"]["shape-trace"]["failures"][0]["actual"]


def test_commonjs_and_a_missing_export(run, module):
    source = "module.exports = Object.freeze({ ['runAdaptiveFetch']: async () => 7 })"
    _, report = run("--node-module", module(source, "m.cjs"), *PATIENT, only=["shape-trace"])
    assert report["cases"]["shape-trace"]["failures"][0]["actual"] == "7"
    _, report = run("--node-module", module("export const x = 1"), *PATIENT, only=["shape-trace"])
    assert "exports no function runAdaptiveFetch" in report["cases"]["shape-trace"]["output"]


def test_a_missing_module_or_node_is_a_usage_error(usage_error, monkeypatch):
    assert "nowhere.mjs is not a file" in usage_error("--node-module", "nowhere.mjs")
    monkeypatch.setattr(shutil, "which", lambda name: None)
    assert "Node 20" in usage_error("--node-module", MIRROR)


def test_nothing_reaches_the_network(observe, site, tmp_path):
    touch = f"['-c', 'open({json.dumps(str(tmp_path / 'ran'))}, \"w\")']"
    seen = observe(
        f"""
        const failure = (emitter) => new Promise((ok) => emitter.on('error', (e) => ok(e.code)));
        const thrown = (act) => {{ try {{ act() }} catch (error) {{ return error.code }} }};
        const python = {json.dumps(sys.executable)};
        return [
            await failure(http.get('{site.url}')),
            await failure(connect({site.port}, '127.0.0.1')),
            await failure(tls.connect({site.port}, '127.0.0.1')),
            thrown(() => createSocket('udp4').send('x', {site.port}, '127.0.0.1')),
            await failure(spawn(python, {touch})),
            spawnSync(python, {touch}).error.code,
            thrown(() => execFileSync(python, {touch})),
            thrown(() => new Worker('0', {{ eval: true }})),
            (await fetch('{site.url}')).status,
            process.env.PATH,
        ]""",
        imports="""
        import http from 'node:http'; import tls from 'node:tls';
        import { connect } from 'node:net'; import { createSocket } from 'node:dgram';
        import { execFileSync, spawn, spawnSync } from 'node:child_process';
        import { Worker } from 'node:worker_threads';""",
    )
    assert seen.result == [*["ENETUNREACH"] * 4, *["ENOENT"] * 3, "EPERM", 404, ""]
    assert f"connect to {site.host}" in seen.faults[0]
    assert site.connections == 0
    assert not (tmp_path / "ran").exists()


def test_names_are_answered_from_the_case(observe):
    seen = observe(
        """const name = 'news.example.com';
        return [
            await promises.resolve4(name), await resolve6(name),
            await new promises.Resolver().resolve(name, 'AAAA'),
            await lookup(name, { all: true }),
            await new Promise((done) => dns.lookup(name, (...answer) => done(answer))),
            await lookup('localhost').catch((error) => error.code),
        ]""",
        "guard-dns-mixed",
        "import promises, { lookup, resolve6 } from 'node:dns/promises'; import dns from 'dns';",
    )
    four, six = "93.184.215.14", "fd00::7"
    both = [{"address": four, "family": 4}, {"address": six, "family": 6}]
    assert seen.result == [[four], [six], [six], both, [None, four, 4], "ENOTFOUND"]


@pytest.mark.parametrize(
    ("id", "code"),
    [
        ("verdict-no-answer", "ECONNRESET"),
        ("verdict-dns", "ENOTFOUND"),
        ("verdict-cut-off", "UND_ERR_SOCKET"),
        ("option-timeout", "TimeoutError"),
    ],
)
def test_failures_look_like_those_of_fetch(id, code, observe):
    seen = observe(
        "const signal = AbortSignal.timeout(input.timeoutMs ?? 1e5);"
        "return deps.fetch(input.url, { signal }).then((answer) => answer.text())"
        ".catch((error) => (error instanceof TypeError ? error.cause.code : error.name))",
        id,
    )
    assert seen.result == code


def test_a_page_is_like_playwrights(observe):
    seen = observe(
        """const { page } = await deps.createIsolatedPage(), loaded = [];
        page.on('response', async (answer) => loaded.push((await answer.json()).slug));
        const answer = await page.goto(input.url);
        return [answer.ok(), answer.headers()['content-type'], loaded, await page.title(),
                (await page.content()).includes('<canvas'), 'getPage' in deps,
                await page.evaluate(() => typeof Defuddle !== 'undefined'),
                await page.evaluate() === await page.evaluate(() => window.no.such.thing)]""",
        "chrome-network-api",
    )
    html, title = "text/html; charset=utf-8", "The tide mill turns again"
    assert seen.result == [True, html, ["tide-mill"], title, True, False, False, True]


@pytest.mark.parametrize("id", ["platform-v2ex", "ladder-cookie-warming"])
def test_node_and_python_match_requests_alike(id, observe, cases):
    recorded = [entry.request.url for entry in cases[id].har.log.entries]
    urls = [
        changed
        for url in recorded
        for changed in (url, url.replace("?", "?p=1&"), url.replace("4100", "1"), f"{url}x")
    ] + [recorded[0].replace("mill", "%6Dill").replace("show", "%73how")]
    seen = observe(
        f"const found = []; for (const url of {json.dumps(urls)}) {{"
        "const answer = await deps.fetch(url); found.push([answer.status, await answer.text()]) }"
        "return found",
        id,
    )
    answers = list(map(Recordings(cases[id].har).answer, urls))
    assert seen.result == [[each.status, each.content.text] for each in answers]
    assert {200, 404} <= {each.status for each in answers}
