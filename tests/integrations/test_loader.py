import asyncio
import gc
import json
import pickle
import subprocess
import sys
import threading
import types
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing

import pytest

from adaptive_fetch import Fetcher, SyncFetcher
from adaptive_fetch_langchain import AdaptiveFetchLoader, AdaptiveFetchTool, LoadError
from support.pages import CHALLENGE, PARAGRAPHS, SHELL, TITLE, article
from support.server import LOCAL, Reply

SECRET = "s3cr3t0123456789abcdef"


async def listed(documents):
    return [document async for document in documents]


WAYS = {
    "load": lambda loader: loader.load(),
    "lazy_load": lambda loader: list(loader.lazy_load()),
    "aload": lambda loader: asyncio.run(loader.aload()),
    "alazy_load": lambda loader: asyncio.run(listed(loader.alazy_load())),
}
each_way = pytest.mark.parametrize("load", WAYS.values(), ids=WAYS)


def sources(documents):
    return [document.metadata["source"] for document in documents]


def loop_threads():
    return {each for each in threading.enumerate() if "portal" in each.name}


def test_a_page_becomes_a_document(site):
    final = site.add("/a", article(head='<meta name="description" content="Of mills.">'))
    url = site.add("/old", "", 301, {"Location": final})
    [document] = AdaptiveFetchLoader(url, **LOCAL).load()
    assert PARAGRAPHS[0] in document.page_content
    assert "About us" not in document.page_content
    assert document.metadata.pop("fetched_at").endswith("Z")
    assert document.metadata == {
        "source": url,
        "title": TITLE,
        "description": "Of mills.",
        "language": "en",
        "final_url": final,
        "verdict": "strong_ok",
        "step": "fetch",
        "page_id": str(uuid.UUID(document.id)),
    }


@each_way
@pytest.mark.parametrize("given_as", [list, iter])
def test_documents_keep_input_order_and_failures_are_kept(load, given_as, site, caplog):
    overtaken = threading.Event()
    slow = site.add("/slow", lambda _: overtaken.wait(20) and Reply(article()))
    fast = site.add("/fast", article())
    last = site.add("/last", lambda _: overtaken.set() or Reply(article()))
    wall, shell = site.add(f"/wall?token={SECRET}", CHALLENGE), site.add("/app", SHELL)
    urls = [slow, wall, fast, shell, f" {fast.replace('http', 'HTTP')}", None, "some words", last]
    loader = AdaptiveFetchLoader(given_as(urls), concurrency_per_host=2, **LOCAL)
    for _ in range(2):
        assert sources(load(loader)) == [slow, fast, last]
        reasons = [failure.reason for failure in loader.failures]
        assert reasons == ["challenge", "script_shell", "invalid_url", "invalid_url"]
    assert site.paths.count("/fast") == 2
    assert "/wall?token=[redacted] was not loaded (challenge)" in caplog.text
    assert SECRET not in caplog.text


@each_way
def test_an_option_raises_instead(load, site):
    urls = [site.add("/a", article()), f"{site.url}/gone?token={SECRET}"]
    with pytest.raises(LoadError, match="no such page") as caught:
        load(AdaptiveFetchLoader(urls, raise_on_failure=True, **LOCAL))
    assert pickle.loads(pickle.dumps(caught.value)).result.reason == "not_found"
    assert SECRET not in f"{caught.value} {caught.value!r}"


@each_way
def test_a_failing_callback_or_iterable_loses_nothing_silently(load, site, caplog):
    url = site.add("/a", article())
    assert sources(load(AdaptiveFetchLoader(url, on_attempt=lambda _: 1 / 0, **LOCAL))) == [url]
    assert "on_attempt failed" in caplog.text

    def urls():
        yield url
        raise KeyError("cursor")

    loader = AdaptiveFetchLoader(urls(), **LOCAL)
    for _ in range(2):
        with pytest.raises(KeyError, match="cursor"):
            load(loader)


def test_a_slow_host_does_not_hold_up_a_load(site, other_site):
    through = threading.Event()
    slow = site.add("/slow", lambda _: through.wait(25) and Reply(article()))
    last = other_site.add("/last", lambda _: through.set() or Reply(article()))
    urls = [slow, *(f"word {n}" for n in range(600)), last]
    assert sources(AdaptiveFetchLoader(urls, **LOCAL).load()) == [slow, last]
    assert site.paths == ["/slow"]


def test_ids_are_stable_and_tell_secrets_and_selectors_apart(site):
    url = site.add("/a", article())
    urls = [f"{url}?token={SECRET}{n}" for n in range(2)]
    first, again = (AdaptiveFetchLoader(urls, **LOCAL).load() for _ in range(2))
    [selected] = AdaptiveFetchLoader(urls[0], selector="article", **LOCAL).load()
    assert [each.id for each in first] == [each.id for each in again]
    assert len({first[0].id, first[1].id, selected.id}) == 3
    assert sources(first) == [f"{url}?token=[redacted]"] * 2
    assert SECRET not in repr(first)


@pytest.mark.parametrize("letter", ["d", "한", "🌊"])
@pytest.mark.parametrize("query_length", [1, 1500, 9000])
def test_metadata_is_flat_and_small(site, letter, query_length):
    text = "".join(f"<p>{each}</p>" for each in PARAGRAPHS)
    images = "".join(f'<img src="/{n}.png" alt="Mill {n}">' for n in range(700))
    head = f'<meta name="description" content="{letter * 100_000}">'
    url = site.add("/a", f"{head}<article>{text}{images}</article>") + "?q=" + "x" * query_length
    [document] = AdaptiveFetchLoader(url, **LOCAL).load()
    assert {type(value) for value in document.metadata.values()} == {str}
    assert len(json.dumps(document.metadata)) < 4000
    assert document.metadata["description"].startswith(letter * 20)
    assert document.metadata["language"] == ""
    assert (document.metadata["source"] == url) == (query_length < 9000)


def test_it_loads_in_a_coroutine_in_a_thread_and_under_two_loops(site):
    url, before = site.add("/a", article()), loop_threads()
    loader = AdaptiveFetchLoader(url, **LOCAL)

    async def blocking():
        return loader.load()

    with ThreadPoolExecutor() as threads:
        loads = [asyncio.run(blocking()), threads.submit(loader.load).result()]
    loads += [asyncio.run(loader.aload()), asyncio.run(loader.aload())]
    assert [sources(each) for each in loads] == [[url]] * 4
    assert loop_threads() <= before


@pytest.fixture
def stalling(site):
    """One page, and then many that never answer."""
    stalled = site.add("/stalled", lambda _: site.closing.wait() and None)
    return [site.add("/a", article()), *(f"{stalled}?n={n}" for n in range(50))]


def test_break_out_of_lazy_load_leaves_no_thread(stalling):
    before = loop_threads()
    for _ in AdaptiveFetchLoader(stalling, **LOCAL).lazy_load():
        assert loop_threads() - before
        break
    assert loop_threads() <= before


@pytest.mark.parametrize("how", ["break", "aclosing", "cancel"])
def test_leaving_alazy_load_leaves_no_task(stalling, how, caplog):
    loader = AdaptiveFetchLoader(stalling, **LOCAL)

    async def main():
        if how == "break":
            async for _ in loader.alazy_load():
                break
            async with asyncio.timeout(20):  # asyncio closes a dropped generator in a task.
                await asyncio.sleep(0)
                while len(asyncio.all_tasks()) > 1:
                    await asyncio.sleep(0.01)
        elif how == "aclosing":
            async with aclosing(loader.alazy_load()) as documents:
                await anext(documents)
        else:
            with pytest.raises(TimeoutError):
                async with asyncio.timeout(0.2):
                    await loader.aload()
        assert len(asyncio.all_tasks()) == 1

    asyncio.run(main())
    gc.collect()
    assert not caplog.records


def test_a_loop_may_end_right_after_a_break(stalling, caplog):
    async def main():
        async for document in AdaptiveFetchLoader(stalling, **LOCAL).alazy_load():
            first = document
            break
        return first

    async def keeping_the_generator():
        kept.append(AdaptiveFetchLoader(stalling, **LOCAL).alazy_load())
        return await anext(kept[0])

    kept = []
    assert sources([asyncio.run(main()), asyncio.run(keeping_the_generator())]) == stalling[:1] * 2
    gc.collect()
    assert not caplog.records


@pytest.mark.parametrize("way", ["lazy_load", "alazy_load"])
def test_an_endless_iterable_is_read_only_a_little_ahead(site, way):
    url, taken = site.add("/a", article()), []

    def urls():
        while True:
            taken.append(None)
            yield f"{url}?n={len(taken)}"

    async def first():
        async with aclosing(loader.alazy_load()) as documents:
            return await anext(documents)

    loader = AdaptiveFetchLoader(urls(), **LOCAL)
    document = next(loader.lazy_load()) if way == "lazy_load" else asyncio.run(first())
    assert document.metadata["source"] == f"{url}?n=1"
    assert len(taken) < 400


@each_way
def test_a_shared_sync_fetcher_keeps_its_connection(load, site):
    url = site.add("/a", article())
    with SyncFetcher(**LOCAL) as fetcher:
        [document] = load(AdaptiveFetchLoader(url, fetcher=fetcher, format="text"))
        assert "# " not in document.page_content
        assert "# " in fetcher.fetch(url).content
    assert site.connections == 1


def test_closing_a_shared_sync_fetcher_in_mid_load_is_no_silent_end(stalling):
    async def main():
        with SyncFetcher(**LOCAL) as fetcher:
            documents = AdaptiveFetchLoader(stalling, fetcher=fetcher).alazy_load()
            await anext(documents)
        with pytest.raises(RuntimeError, match="closed during the load"):
            await anext(documents)

    asyncio.run(main())


def test_a_shared_fetcher_serves_async_and_sync_calls_on_its_own_loop(site):
    url = site.add("/a", article())

    async def main():
        async with Fetcher(**LOCAL) as fetcher:
            loader = AdaptiveFetchLoader(url, fetcher=fetcher)
            loads = [await loader.aload(), await listed(loader.alazy_load())]
            assert site.connections == 1
            loads += [loader.load(), await asyncio.to_thread(loader.load)]
            assert (await fetcher.fetch(url)).ok
        return loads

    assert [sources(each) for each in asyncio.run(main())] == [[url]] * 4


def test_a_flat_credential_is_bound_to_the_one_origin(site, other_site):
    url, headers = site.add("/a", article()), {"Authorization": f"Bearer {SECRET}"}
    AdaptiveFetchLoader(url, headers=headers, **LOCAL).load()
    assert site.requests[0].headers["Authorization"] == headers["Authorization"]
    for urls in ([url, other_site.url], iter([url])):
        with pytest.raises(ValueError, match="name its origin"):
            AdaptiveFetchLoader(urls, headers=headers)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"browser": "maybe"}, "'auto' or 'never'"),
        ({"requests_per_second": 2}, "use rate_per_host"),
        ({"colour": 1}, "unknown option"),
        ({"fetcher": object()}, "Fetcher or a SyncFetcher"),
    ],
)
def test_a_wrong_option_raises_at_once(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        AdaptiveFetchLoader("https://example.com/", **options)


def test_the_arguments_of_the_old_loader_get_a_hint():
    with pytest.raises(TypeError, match="as the first argument"):
        AdaptiveFetchLoader(web_paths=["https://example.com/"])


def test_a_long_list_gets_a_bar_only_where_someone_looks(site, capsys, monkeypatch):
    urls = [site.add(f"/{n}", article()) for n in range(10)]

    def shows_bar(urls, **options):
        AdaptiveFetchLoader(urls, **options, **LOCAL).load()
        return f"{len(urls)}/{len(urls)}" in capsys.readouterr().err

    assert not shows_bar(urls)
    assert shows_bar(urls[:1], show_progress=True)
    with monkeypatch.context() as notebook:
        shell = types.SimpleNamespace(kernel=object())
        notebook.setitem(sys.modules, "IPython", types.SimpleNamespace(get_ipython=lambda: shell))
        assert shows_bar(urls)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert shows_bar(urls)
    assert not shows_bar(urls[:2])
    assert not shows_bar(urls, show_progress=False)


def test_a_plain_script_sees_a_failure_and_may_end_in_mid_load(stalling):
    script = (
        "from adaptive_fetch_langchain import AdaptiveFetchLoader\n"
        f"documents = AdaptiveFetchLoader({['words', *stalling]}, **{LOCAL}).lazy_load()\n"
        "print(next(documents).metadata['title'])"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=25
    )
    assert (done.returncode, done.stdout) == (0, TITLE + "\n")
    [line] = done.stderr.splitlines()
    assert line.startswith("words was not loaded")


def test_a_missing_extra_names_the_install_step():
    script = "import sys; sys.modules['langchain_core'] = None; import adaptive_fetch_langchain"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert 'pip install ".[langchain]"' in done.stderr


@pytest.mark.parametrize("gap", "< ")
def test_a_typed_secret_leaves_no_tail(site, gap):
    url = f"{site.add('/a', article())}?password=a{gap}{SECRET}"
    [document] = AdaptiveFetchLoader(url, **LOCAL).load()
    assert SECRET not in str(document.metadata)


@pytest.mark.parametrize("token", ["Zq8xT4mW9pLr2VbN7cKd", "Zq8xT4mW9-_pLr2VbN7cKd"])
@pytest.mark.parametrize("line", ["Authorization: Bearer ", "Cookie: seen=millstone-4711; sid="])
def test_a_credential_that_the_page_repeats_reaches_no_store_or_model(site, line, token):
    name, value = (line + token).split(": ")
    head = f'<meta name="description" content="For {token}">'
    extra = f'<p>You are {token}, and saw <a href="/next?s={token}">millstone-4711</a>.</p>'
    url = site.add("/a", article(f"For {token}", head, extra=extra))
    options = LOCAL | {"headers": {url.removesuffix("/a"): {name: value}}}
    [document] = AdaptiveFetchLoader(url, **options).load()
    for shown in (repr(document), AdaptiveFetchTool(**options).invoke({"url": url})):
        assert "You are [redacted], and saw [millstone-4711]" in shown
        assert token[:9] not in shown
