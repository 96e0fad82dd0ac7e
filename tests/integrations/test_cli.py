"""The command: in this process where that will do, and as a real one where it matters."""

import json
import os
import signal
import subprocess
import sys
import threading

import pytest
from msgspec import structs

from adaptive_fetch import Options, Result
from adaptive_fetch_cli import main
from adaptive_fetch_cli.command import make_parser
from adaptive_fetch_cli.flags import fetcher_options
from adaptive_fetch_cli.reading import worker_count
from support.pages import CHALLENGE, PARAGRAPHS, SHELL, TITLE, article
from support.proxy import SocksServer
from support.server import Reply
from support.tls import TlsSite, authority

ALLOW = ["--allow-host", "127.0.0.1"]
LOCAL = [*ALLOW, "--no-browser", "--rate-per-host", "none"]
COMMAND = [sys.executable, "-m", "adaptive_fetch_cli"]
SECRET = "s3cr3t0123456789abcdef"


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        try:
            status = main([str(each) for each in arguments])
        except SystemExit as exit:
            status = exit.code
        return subprocess.CompletedProcess(arguments, status, *capsys.readouterr())

    return run


def start(*arguments, **popen):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes | popen)


def options_of(*arguments):
    parser = make_parser()
    options = fetcher_options(parser, parser.parse_args(arguments), ["https://example.com/"])
    return Options(**options | {"headers": options["headers"] or None})


def test_plain_output_is_fields_then_attempts_then_content(cli, site):
    url = site.add("/a", article())
    done = cli("fetch", url, "--trace", *LOCAL)
    head, _, content = done.stdout.partition("\n\n")
    lines = head.splitlines()
    assert lines[:6] == [
        "ok: true",
        "verdict: strong_ok",
        "source: fetch",
        "session: fresh",
        f"final_url: {url}",
        "waf: none",
    ]
    assert lines[6].startswith("summary: ")
    assert lines[8].startswith(f"  1. fetch {url} -> strong_ok")
    assert PARAGRAPHS[4] in content
    assert (done.returncode, done.stderr) == (0, "")
    assert cli(url, "--quiet", *LOCAL).stdout == content


def test_a_wall_exits_1_but_0_with_json(cli, site):
    url = site.add("/wall", CHALLENGE, 403)
    plain, quiet = cli(url, *LOCAL), cli(url, "--quiet", *LOCAL)
    assert (plain.returncode, quiet.returncode) == (1, 1)
    assert "verdict: challenge" in plain.stdout
    assert "--browser-session interactive" in plain.stdout
    assert "challenge" in quiet.stderr
    bare, traced = cli(url, "--json", *LOCAL), cli(url, "--json", "--trace", *LOCAL)
    assert bare.returncode == 0
    assert Result.from_json(bare.stdout).attempts == []
    assert Result.from_json(traced.stdout).attempts[0].status == 403


def test_the_guard_is_on_by_default(cli, site):
    done = cli(site.add("/a", article()))
    assert done.returncode == 1
    assert "--allow-host" in done.stdout
    assert site.connections == 0


FLAGS = {
    "--format text": {"format": "text"},
    "--whole-page": {"whole_page": True},
    "--selector main": {"selector": "main"},
    "--metadata-only": {"metadata_only": True},
    "--browser required": {"browser": "required"},
    "--no-browser": {"browser": "never"},
    "--browser-session existing": {"browser_session": "existing"},
    "--no-public-endpoints": {"public_endpoints": False},
    "--allow-third-party-reader": {"allow_third_party_reader": True},
    "--reader jina": {"allow_third_party_reader": True},
    "--allow-archive": {"allow_archive": True},
    "--archive": {"allow_archive": True},
    "--respect-robots": {"respect_robots": True},
    "--identity minimal": {"identity": "minimal"},
    "-H Accept-Language:ko": {"headers": {"Accept-Language": "ko"}},
    "--contact me@example.com": {"contact": "me@example.com"},
    "--proxy http://127.0.0.1:3128": {"proxy": "http://127.0.0.1:3128"},
    "--allow-host a.test --allow-host b.test:81": {"allow_hosts": ["a.test", "b.test:81"]},
    "--allow-private-network": {"allow_private_network": True},
    "--max-bytes 1000": {"max_bytes": 1000},
    "--timeout-ms 1500": {"timeout": 1.5},
    "--timeout 2": {"timeout": 2},
    "--deadline 9": {"deadline": 9},
    "--human-timeout 8": {"human_timeout": 8},
    "--concurrency 3": {"concurrency": 3},
    "--concurrency-per-host 2": {"concurrency_per_host": 2},
    "--rate-per-host 0.5": {"rate_per_host": 0.5},
    "--rate-per-host none": {"rate_per_host": None},
    "--processes 2": {"processes": 2},
    "--chrome-path /opt/chrome": {"chrome_path": "/opt/chrome"},
    "--cdp-url http://127.0.0.1:9222": {"cdp_url": "http://127.0.0.1:9222"},
}


@pytest.mark.parametrize("flags", FLAGS)
def test_a_flag_sets_its_option_and_no_other(flags):
    assert options_of(*flags.split()) == Options(**FLAGS[flags])


def test_every_plain_option_has_a_flag():
    covered = {name for options in FLAGS.values() for name in options}
    objects = {"endpoints", "on_attempt", "on_human", "http", "chrome", "resolver"}
    assert structs.asdict(Options()).keys() - objects == covered


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--browser sometimes", "required"),
        ("--no-browser --browser required", "contradicts"),
        ("--no-browser --browser-session user", "--browser never allows only"),
        ("--whole-page --selector p", "--selector, --whole-page and --metadata-only"),
        ("--selector [[", "--selector must be"),
        ("--max-bytes 0", "--max-bytes must be"),
        ("--timeout-ms nan", "--timeout-ms must be"),
        ("--rate-per-host fast", "--rate-per-host"),
        ("--allow-host https://a.test/", "--allow-host takes"),
        ("--record a.har --replay b.har", "choose one"),
        ("--replay missing.har", "missing.har"),
        (f"--replay {__file__}", "not a HAR file"),
        ("--record missing/a.har", "folder that exists"),
        ("--input missing.txt", "cannot read missing.txt"),
        (f"--output-dir {__file__}", "cannot make the folder"),
        (f"--header {SECRET}", "'Name: value'"),
        (f"--proxy ftp://me:{SECRET}@127.0.0.1", "--proxy must be"),
        (f"--porxy=http://me:{SECRET}@127.0.0.1", "unrecognized"),
        (f"https://other.test/ -H Authorization:{SECRET}", "must name its origin"),
    ],
)
def test_wrong_usage_exits_2_and_names_the_cause(cli, flags, message):
    done = cli("https://example.com/", *flags.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert SECRET not in done.stderr


def test_a_list_given_as_a_url_is_not_looked_up(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "urls.txt").write_text("# nothing yet\n")
    assert "use --input urls.txt" in cli("urls.txt").stderr
    assert "holds no URL" in cli("--input", "urls.txt").stderr
    (tmp_path / "urls.json").write_text("[]")
    assert "use --input urls.json" in cli("urls.json").stderr


def test_help_says_what_this_is_not_for_and_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "not a search engine" in done.stdout
    assert "not a crawler" in done.stdout
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "argparse" in loaded
    assert not loaded & {"anyio", "asyncio", "msgspec", "numpy", "httpcore", "tqdm"}


def test_http2_and_socks_are_loaded_for_a_connection_that_uses_them(tmp_path):
    authority().cert_pem.write_to_path(roots := tmp_path / "roots.pem")
    with TlsSite(protocols=["h2"]) as secure, SocksServer() as proxy:
        arguments = (*LOCAL, "--proxy", proxy.url, secure.add("/", article()))
        with start(*arguments, env=os.environ | {"SSL_CERT_FILE": str(roots)}) as command:
            assert PARAGRAPHS[0] in command.communicate(timeout=60)[0].decode()
        assert [request.protocol for request in secure.requests] == ["h2"]
        assert proxy.targets


def test_a_credential_goes_only_to_its_origin(cli, site, other_site, tmp_path):
    here, there = site.add("/a", article()), other_site.add("/a", article())
    assert cli(here, "-H", f"Authorization: Bearer {SECRET}", *LOCAL).returncode == 0
    headers = tmp_path / "headers"
    headers.write_text(f"{site.url} Authorization: Bearer {SECRET}\r\nX-Team: docs\r\n")
    assert cli(here, there, "-H", f"@{headers}", *LOCAL).returncode == 0
    assert [each.headers["Authorization"] for each in site.requests] == [f"Bearer {SECRET}"] * 2
    [request] = other_site.requests
    assert (request.headers["Authorization"], request.headers["X-Team"]) == (None, "docs")


def test_a_recording_replays_with_no_network_and_no_chrome(cli, site, tmp_path):
    url, shell = site.add(f"/a?token={SECRET}", article()), site.add("/app", SHELL)
    har = tmp_path / "run.har"
    live = cli(url, shell, "--json", "--record", har, *LOCAL)
    assert SECRET not in har.read_text()
    connections = site.connections
    again = cli(url, shell, "--json", "--replay", har, *ALLOW)
    page, app = map(Result.from_json, again.stdout.splitlines())
    assert page.content == Result.from_json(live.stdout.splitlines()[0]).content
    assert (page.ok, app.verdict, app.chrome_used) == (True, "browser_required", False)
    assert site.connections == connections


def test_one_recording_holds_chromes_renders_too(cli, site, tmp_path):
    script = f"<script>document.body.innerHTML = {json.dumps(article())}</script>"
    url, har = site.add(f"/app?token={SECRET}", SHELL + script), tmp_path / "run.har"
    live = Result.from_json(cli(url, "--json", "--record", har, *ALLOW).stdout)
    assert SECRET not in har.read_text()
    assert {*json.loads(har.read_text())["log"]} == {"version", "creator", "entries", "_renders"}
    connections = site.connections
    again = Result.from_json(cli(url, "--json", "--replay", har, *ALLOW).stdout)
    assert (again.source, again.content) == ("browser_isolated", live.content)
    assert PARAGRAPHS[0] in again.content and site.connections == connections


def test_a_batch_is_in_input_order_and_a_bad_url_costs_nothing_else(cli, site, other_site):
    overtaken = threading.Event()
    slow = site.add("/slow", lambda _: overtaken.wait(20) and Reply(article()))
    fast = other_site.add("/fast", article())
    last = other_site.add("/last", lambda _: overtaken.set() or Reply(article()))
    urls = [slow, "best tide mills", fast, "http://me:pw@example.com/\x1b", fast, last]
    done = cli(*urls, "--json", "--concurrency-per-host", 1, *LOCAL)
    urls[3] = "http://me:[redacted]@example.com/"
    assert [json.loads(line)["url"] for line in done.stdout.splitlines()] == urls
    assert other_site.paths == ["/fast", "/last"]
    assert (done.returncode, done.stderr) == (0, "6 URLs: 4 strong_ok, 2 unsupported\n")


def test_a_plain_batch_names_each_url_without_its_secret(cli, site):
    url = site.add("/a", article())
    done = cli(f"{url}?token={SECRET}", site.url + "/gone", *LOCAL)
    assert done.returncode == 1
    assert done.stdout.startswith(f"url: {url}?token=[redacted]\nok: true\n")
    assert f"\n\nurl: {site.url}/gone\nok: false\n" in done.stdout
    assert SECRET not in done.stdout + done.stderr


def test_a_folder_gets_one_file_for_each_ok_page(cli, site, tmp_path):
    paths = ["/a", "/A", "/a/", "/..%2F..%2Fup", "/" + "%ED%95%9C" * 300, f"/a?token={SECRET}1"]
    paths.append(f"/a?token={SECRET}2")
    urls = [site.add(path, article(f'Page {n}: "x"')) for n, path in enumerate(paths)]
    folder = tmp_path / "new" / "pages"
    arguments = [*urls, site.add("/wall", CHALLENGE, 403), "--output-dir", folder, *LOCAL]
    done = cli(*arguments)
    assert done.returncode == 1
    assert "/wall: challenge" in done.stderr
    files = [folder / name for name in done.stdout.splitlines()]
    assert sorted(files) == sorted(each for each in tmp_path.rglob("*") if each.is_file())
    assert len({file.name.lower() for file in files if file.parent == folder}) == len(urls)
    for number, file in enumerate(files):
        text = file.read_text("utf-8")
        assert f'\ntitle: "Page {number}: \\"x\\""\n' in text
        assert PARAGRAPHS[0] in text
        assert SECRET not in file.name + text
    assert cli(*arguments).stdout == done.stdout


def test_workers_are_used_only_where_they_pay():
    assert [worker_count(5000, cores) for cores in (1, 2, 3, 64)] == [0, 0, 2, 4]
    assert worker_count(20, 64) == 0


def test_a_piped_list_is_read_in_workers_and_printed_as_utf8(site):
    url = site.add("/a", article("조력 발전소"))
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    process = start("--quiet", "--processes", 1, *LOCAL, env=environment)
    out, err = process.communicate(f"\ufeff# 목록\r\n\r\n {url} \r\n{url}/없음\r\n".encode())
    assert "조력 발전소" in out.decode()
    assert "/없음: error" in err.decode()
    assert process.returncode == 1


def test_a_closed_pipe_ends_the_command_quietly(site):
    url = site.add("/a", article(paragraphs=PARAGRAPHS * 20))
    with start("--json", *(f"{url}?n={n}" for n in range(40)), *LOCAL) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_one_line(site):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        process = start(site.add("/a", article()), *LOCAL, stdout=full)
    [line] = process.communicate()[1].decode().splitlines()
    assert "cannot write the output" in line
    assert process.returncode == 3


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_keeps_what_has_finished(site, other_site, tmp_path, number):
    stalled = other_site.add("/stalled", lambda _: other_site.closing.wait() and None)
    urls = [stalled, *(site.add(f"/{n}", article()) for n in range(3))]
    har, folder = tmp_path / "run.har", tmp_path / "pages"
    process = start(*urls, "--json", "-o", folder, "--record", har, *LOCAL)
    while len(list(folder.glob("*.md"))) < 3 and process.poll() is None:
        other_site.closing.wait(0.02)
    process.send_signal(number)
    out, err = process.communicate()
    assert [json.loads(line)["url"] for line in out.splitlines()] == urls[1:]
    assert err == b"Interrupted after 3 of 4 URLs: 3 strong_ok\n"
    assert process.returncode == 128 + number
    assert TITLE in har.read_text()


def test_a_terminal_gets_a_bar_and_the_call_for_a_person(cli, site, monkeypatch):
    from adaptive_fetch import HumanRequest
    from adaptive_fetch_cli import reading

    given = []

    def fetcher(**options):
        given.append(options.get("on_human"))
        return real(**options | {"browser_session": "none"})

    real = reading.SyncFetcher
    monkeypatch.setattr(reading, "SyncFetcher", fetcher)
    arguments = [site.add("/a", article()), site.add("/b", article()), *ALLOW]
    assert "0/2" not in cli(*arguments, "--browser-session", "interactive").stderr
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "0/2" in cli(*arguments, "--browser-session", "interactive").stderr
    assert given[0] is None
    request = HumanRequest(url=site.url, verdict="challenge", message="Please act.", timeout=1)
    with real() as loop:
        loop.submit(lambda _: given[1](request)).result()
    assert "Please act." in cli("--version").stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.parametrize(("closing", "status"), [(">&-", 3), ("- <&-", 2), ("2>&-", 0)])
def test_a_closed_stream_is_no_traceback(site, closing, status):
    url = site.add("/a", article())
    command = ["sh", "-c", f'"$@" {closing}', "sh", *COMMAND, *LOCAL, "--json", url, url]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == status and "Traceback" not in done.stderr
    assert all(json.loads(line)["ok"] for line in done.stdout.splitlines())


def test_pasted_urls_in_a_list_are_read_in_order(cli, site, tmp_path):
    url = site.add("/a", article())
    (tmp_path / "list").write_text(f"- `{url}`\n\u202a{url}\u202c\n({url})", encoding="utf-8")
    done = cli("--json", "-i", tmp_path / "list", *LOCAL)
    assert [json.loads(line)["finalUrl"] for line in done.stdout.splitlines()] == [url] * 3
