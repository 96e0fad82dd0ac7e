"""Finding, starting, replacing and ending Chrome."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import anyio
import pytest

from adaptive_fetch import Fetcher, SyncFetcher
from adaptive_fetch.ladder.browser.render import MOST_TABS
from adaptive_fetch_transports import ChromeTransport
from adaptive_fetch_transports.chrome import locate, process, render, settling
from adaptive_fetch_transports.chrome.browser import SPARE_TABS
from chrome.kit import AUTO, BINARIES, REQUIRED, app, descendants, eventually, has_story, is_running
from support.pages import article
from support.server import Reply, closed_port


@pytest.fixture
def ours():
    """The processes that this test has started, whose command line holds a word."""
    before = descendants()

    def find(word=""):
        # By keeper, since the module's shared Chrome may be making a spare tab meanwhile.
        keepers = {p: c for p, c in descendants().items() if p not in before and "keeper.py" in c}
        found = [each for pid in keepers for each in descendants(pid).items()]
        return {pid: line for pid, line in [*keepers.items(), *found] if word in line}

    return find


def kill(pids, how=signal.SIGKILL):
    for pid in pids:
        if is_running(pid):
            os.kill(pid, how)


def profile_of(processes):
    line = next(line for line in processes.values() if "--user-data-dir=" in line)
    return Path(line.partition("--user-data-dir=")[2].split()[0])


@pytest.mark.anyio
async def test_one_chrome_starts_on_first_need_and_ends_with_its_fetcher(site, ours, capfd):
    async with Fetcher(**AUTO) as fetcher:
        assert not (await fetcher.fetch(site.add("/static", article()))).chrome_used
        assert not ours()
        results = await fetcher.fetch_all([site.add(f"/{n}", app("show()")) for n in range(3)])
        assert all(map(has_story, results)) and len(ours("keeper.py")) == 1
        started = ours()
    assert not any(map(is_running, started)) and not profile_of(started).exists()
    assert capfd.readouterr() == ("", "")


def test_a_transport_serves_one_event_loop_after_another(site, ours):
    chrome, url = ChromeTransport(), site.add("/", app("show()"))

    async def read(close):
        result = await Fetcher(**REQUIRED, chrome=chrome).fetch(url)
        if close:
            await chrome.aclose()
        await anyio.wait_all_tasks_blocked()
        return result

    for backend, close in (("asyncio", False), ("trio", False), ("asyncio", True)):
        assert has_story(anyio.run(read, close, backend=backend))
        assert eventually(lambda: not ours())


def test_an_event_loop_that_cannot_start_subprocesses(site):
    class Loop(asyncio.SelectorEventLoop):
        async def _make_subprocess_transport(self, *args, **kwargs):
            raise NotImplementedError

    async def read():
        async with Fetcher(**AUTO) as fetcher:
            return await fetcher.fetch(site.add("/", app("show()")))

    with asyncio.Runner(loop_factory=Loop) as runner:
        assert has_story(runner.run(read()))


@pytest.mark.parametrize("binary", BINARIES)
def test_chrome_does_not_outlive_a_killed_owner(site, binary):
    program = f"""if True:
        import sys
        from adaptive_fetch import SyncFetcher
        with SyncFetcher(**{REQUIRED}, chrome_path={binary!r}) as fetcher:
            print(fetcher.fetch(sys.argv[1]).ok, flush=True)
            sys.stdin.read()"""
    command = [sys.executable, "-c", program, site.add("/", app("show()"))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as owner:
        assert owner.stdout.readline() == b"True\n"
        started = descendants(owner.pid)
        owner.kill()
    assert eventually(lambda: not any(map(is_running, started)))
    assert not profile_of(started).exists()


@pytest.mark.parametrize("binary", BINARIES)
def test_chrome_does_not_outlive_a_killed_keeper(site, ours, binary):
    with SyncFetcher(**REQUIRED, chrome_path=binary) as fetcher:
        assert has_story(fetcher.fetch(site.add("/", app("show()"))))
        started = ours()
        kill(ours("keeper.py"))
        assert eventually(lambda: not any(map(is_running, started)))
    assert not profile_of(started).exists()


@pytest.mark.parametrize("victim", ["--type=renderer", "--remote-debugging-port"])
def test_a_crash_is_named_and_the_next_fetch_works(site, ours, victim):
    url = site.add("/", app("show()"))
    site.add("/crash", lambda _: kill(ours(victim)) or (site.closing.wait() and None))
    with SyncFetcher(**REQUIRED) as fetcher:
        result = fetcher.fetch(site.add("/doomed", app("get('/crash')")))
        assert (result.verdict, result.reason) == ("error", "chrome_crashed")
        assert has_story(fetcher.fetch(url))
        assert eventually(lambda: len(ours("--type=renderer")) == SPARE_TABS)
        kill(ours(victim))  # Between fetches, it costs none of them.
        assert has_story(fetcher.fetch(url))
    assert not ours()


def test_a_frozen_chrome_is_replaced(site, ours, monkeypatch):
    monkeypatch.setattr("adaptive_fetch_transports.chrome.browser.PULSE_SECONDS", 0.5)
    url = site.add("/", app("show()"))
    with SyncFetcher(**REQUIRED) as fetcher:
        assert has_story(fetcher.fetch(url))
        kill(ours("--remote-debugging-port"), signal.SIGSTOP)
        assert fetcher.fetch(url, timeout=1).reason == "timeout"
        assert has_story(fetcher.fetch(url))
    assert not ours()


@pytest.mark.parametrize(
    "script", ["for (;;);", "setTimeout(() => { for (;;); }, 50)", "for (;;) alert(1)"]
)
def test_a_hung_page_gives_a_result_and_the_next_fetch_works(fetcher, site, script, monkeypatch):
    assert has_story(fetcher.fetch(site.add("/", app("alert('Hello'); show()"))))
    result = fetcher.fetch(site.add("/hung", app(script)), deadline=2)
    assert (result.verdict, result.reason) == ("error", "timeout")
    assert has_story(fetcher.fetch(site.url))


def test_text_that_showed_before_a_script_hung_is_kept(fetcher, site, monkeypatch):
    monkeypatch.setattr(settling, "HUNG_SECONDS", 1)
    result = fetcher.fetch(site.add("/", app("show(); for (;;);")))
    assert (result.verdict, result.warnings) == ("weak_ok", [render.HUNG]) and has_story(result)


def test_a_server_that_never_answers(fetcher, site):
    result = fetcher.fetch(site.add("/", lambda _: site.closing.wait() and None), timeout=1)
    assert result.reason == "timeout"


@pytest.mark.anyio
async def test_tabs_are_bounded_and_cancelled_fetches_leave_none(site, ours):
    site.add("/never", lambda _: site.closing.wait() and None)
    url = site.add("/", app("get('/never')"))

    async def until(condition):
        assert await anyio.to_thread.run_sync(eventually, condition, 30)

    async with Fetcher(**REQUIRED, concurrency_per_host=20) as fetcher:
        async with anyio.create_task_group() as tasks:
            for _ in range(20):
                tasks.start_soon(fetcher.fetch, url)
            await until(lambda: site.paths.count("/never") == MOST_TABS)
            assert len(ours("--type=renderer")) <= MOST_TABS + SPARE_TABS
            tasks.cancel_scope.cancel()
        for moment in range(10):  # At each stage of opening a tab, too.
            with anyio.move_on_after(moment / 200):
                await fetcher.fetch(url)
        await until(lambda: len(ours("--type=renderer")) == SPARE_TABS)
        assert has_story(await fetcher.fetch(site.add("/next", app("show()"))))


def test_without_chrome_static_pages_are_read_and_a_shell_names_the_remedy(site, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("HOME", "/proc")
    monkeypatch.setattr(locate, "_LINUX_PROGRAMS", ())
    with SyncFetcher(**AUTO) as fetcher:
        assert fetcher.fetch(site.add("/static", article())).ok
        result = fetcher.fetch(site.add("/", app("get('/story').then(show)")))
    assert (result.verdict, result.reason) == ("browser_required", "chrome_missing")
    assert result.chrome_required and not result.chrome_used and "chrome_path" in result.summary


@pytest.mark.parametrize("binary", BINARIES)
def test_chrome_runs_with_a_read_only_home_and_a_long_temporary_path(
    site, monkeypatch, tmp_path, binary
):
    monkeypatch.setenv("HOME", "/proc")
    (folder := tmp_path / ("a long name " * 8)).mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    with SyncFetcher(**REQUIRED, chrome_path=binary) as fetcher:
        assert has_story(fetcher.fetch(site.add("/", app("show()"))))
    assert not list(folder.iterdir())


def test_a_wrong_path_names_the_cause(fetcher, site, tmp_path):
    url, broken = site.add("/", article()), tmp_path / "broken"
    broken.write_text("#!/bin/sh\necho 'libnss3.so is missing' >&2; exit 127")
    broken.chmod(0o755)
    for path, cause in (
        (tmp_path / "absent", "absent"),
        (tmp_path, "not a program"),
        (broken, "libnss3"),
    ):
        result = fetcher.fetch(url, chrome_path=path)
        assert result.reason == "chrome_missing" and cause in result.summary
    assert fetcher.fetch(url).ok


def test_a_dead_cdp_url_names_the_cause(fetcher, site):
    url = site.add("/", article())
    site.add("/json/version", lambda _: Reply("[]"))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        dead = [f"{scheme}://127.0.0.1:{closed_port()}/?token=sesame" for scheme in ("http", "ws")]
        for cdp_url in (
            *dead,
            site.url,
            "ws://",
            "http://",
            f"ws://127.0.0.1:{silent.getsockname()[1]}",
        ):
            result = fetcher.fetch(url, cdp_url=cdp_url, timeout=1)
            assert (result.reason, result.chrome_used) == ("chrome_unreachable", False), cdp_url
            assert "sesame" not in str(result.to_json(trace=True))


def test_only_root_goes_without_the_sandbox(monkeypatch):
    for user, expected in ((0, True), (1000, False)):
        monkeypatch.setattr(os, "geteuid", lambda user=user: user)
        assert ("--no-sandbox" in process.command("chrome", "profile")) is expected


@pytest.mark.parametrize(
    ("platform", "place"),
    [
        ("darwin", "Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"),
        ("win32", "Google/Chrome/Application/chrome.exe"),
    ],
)
def test_the_usual_places_of_other_systems(monkeypatch, tmp_path, platform, place):
    for name in ("HOME", "LOCALAPPDATA", "PATH"):
        monkeypatch.setenv(name, str(tmp_path))
    (program := tmp_path / place).parent.mkdir(parents=True)
    program.touch(0o755)
    assert locate.find_program(None, platform) == str(program)
    assert all(profile.is_relative_to(tmp_path) for profile in locate.profiles(platform))
