import asyncio
import copy
import gc
import json
import re
import threading

import pytest
from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_tests.integration_tests import ToolsIntegrationTests
from langchain_tests.unit_tests import ToolsUnitTests
from langgraph.checkpoint.memory import InMemorySaver

from adaptive_fetch import Fetcher, Result, SyncFetcher
from adaptive_fetch.agent import ROUTING_RULE
from adaptive_fetch.transport import BrowserResponse
from adaptive_fetch_langchain import AdaptiveFetchTool
from support.agents import manual, page_text
from support.pages import CHALLENGE, LOGIN, PARAGRAPHS, article
from support.replay import replay
from support.server import LOCAL

SECRET = "s3cr3t0123456789abcdef"


@pytest.fixture
def anyio_backend():
    return "asyncio"


class Standard:
    tool_constructor = AdaptiveFetchTool

    @property
    def tool_constructor_params(self):
        return {"http": replay({"https://example.com/a": article()}), "browser": "never"}

    @property
    def tool_invoke_params_example(self):
        return {"url": "https://example.com/a", "query": "gates", "part": 1}


class TestStandardUnit(Standard, ToolsUnitTests):
    pass


@pytest.mark.anyio
class TestStandardIntegration(Standard, ToolsIntegrationTests):
    pass


def call(**arguments):
    return {"type": "tool_call", "id": "1", "name": "adaptive_fetch", "args": arguments}


def test_a_model_chooses_four_things_and_never_the_guard(site):
    with AdaptiveFetchTool(proxy=f"http://me:{SECRET}@{site.host}") as tool:
        function = convert_to_openai_tool(tool)["function"]
        assert function["parameters"]["properties"].keys() == {"url", "selector", "query", "part"}
        assert function["parameters"]["required"] == ["url"]
        assert ROUTING_RULE in function["description"]
        assert SECRET not in f"{tool!r} {tool.model_dump()} {tool.to_json()}"
        message = tool.invoke(call(url=site.url, allow_private_network=True, **LOCAL))
    assert (message.status, message.artifact.reason) == ("error", "private_network")
    assert site.connections == 0


def test_the_artifact_is_the_result_and_can_be_stored(site):
    url = site.add(f"/a?token={SECRET}", article(extra='<p>See <a href="#top">the top</a>.</p>'))
    with AdaptiveFetchTool(name="read_url", tags=["web"], **LOCAL) as tool:
        message = tool.invoke(call(url=url))
        assert (tool.invoke(url), tool.tags) == (message.content, ["web"])
    assert (message.status, message.name) == ("success", "read_url")
    assert isinstance(message.artifact, Result)
    assert page_text(message.content) == message.artifact.content
    stored = message.model_dump_json()
    assert SECRET not in stored
    restored = Result.from_json(json.dumps(json.loads(stored)["artifact"]))
    assert restored.to_json(trace=True) == message.artifact.to_json(trace=True)


@pytest.mark.parametrize("arguments", [{}, {"url": ["a", "b"]}, {"url": "a.test", "part": "last"}])
def test_wrong_arguments_are_an_answer_and_not_an_exception(arguments):
    message = AdaptiveFetchTool().invoke(call(**arguments))
    assert (message.status, "Give url as one string" in message.content) == ("error", True)


@pytest.mark.parametrize("shared", [None, Fetcher()])
def test_a_credential_without_an_origin_raises(shared):
    with pytest.raises(ValueError, match="name its origin"):
        AdaptiveFetchTool(fetcher=shared, headers={"Authorization": f"Bearer {SECRET}"})


def test_a_tool_without_the_users_session_never_gets_its_answer(site):
    class LoggedInChrome:
        async def render(self, request):
            return BrowserResponse(url=request.url, html=article())

        async def aclose(self):
            pass

    url = site.add("/private", LOGIN, 401)
    with SyncFetcher(allow_hosts=["127.0.0.1"], chrome=LoggedInChrome()) as shared:
        own = AdaptiveFetchTool(fetcher=shared, browser_session="user")
        public = AdaptiveFetchTool(fetcher=shared, browser="never")
        assert PARAGRAPHS[0] in own.invoke(url)
        assert public.invoke(url).startswith("Not read (auth_required")
        assert PARAGRAPHS[0] in own.invoke(url)


@pytest.mark.parametrize("ending", ["close", "aclose", "collection"])
def test_it_keeps_its_connection_across_loops_until_its_end(site, ending):
    url, before = site.add("/a", article()), set(threading.enumerate())
    tool = AdaptiveFetchTool(**LOCAL)
    answers = [asyncio.run(tool.ainvoke(f"{url}?n={n}")) for n in range(2)]
    answers.append(copy.deepcopy(tool).invoke(url))
    assert all(PARAGRAPHS[0] in answer for answer in answers)
    assert (len(site.requests), site.connections) == (3, 1)
    [thread] = [each for each in set(threading.enumerate()) - before if "portal" in each.name]
    if ending == "collection":
        del tool
        gc.collect()
    else:
        tool.close() if ending == "close" else asyncio.run(tool.aclose())
    thread.join(20)
    assert not thread.is_alive()


@pytest.mark.anyio
async def test_a_shared_fetcher_never_deadlocks_and_stays_open(site):
    url = site.add("/a", article())
    async with Fetcher(**LOCAL) as fetcher:
        async with AdaptiveFetchTool(fetcher=fetcher) as tool:
            answers = [await tool.ainvoke(url), tool.invoke(f"{url}?n=1")]
            answers += tool.batch([f"{url}?n=2", f"{url}?n=3"])  # Threads, with this loop blocked.
        assert all(PARAGRAPHS[0] in answer for answer in answers)
        connections = site.connections
        assert (await fetcher.fetch(url)).ok
        assert site.connections == connections


@pytest.mark.anyio
async def test_cancelling_a_call_hangs_up(site):
    hung_up = threading.Event()
    url = site.add("/stalled", lambda request: request.socket.recv(1) or hung_up.set())
    async with AdaptiveFetchTool(**LOCAL) as tool:
        task = asyncio.create_task(tool.ainvoke(url))
        while not site.requests:
            await asyncio.sleep(0.01)
        task.cancel()
        assert await asyncio.to_thread(hung_up.wait, 20)


class ScriptedModel(BaseChatModel):
    """Tries words, then a wall, then reads a page for as long as the tool offers more."""

    opening: list[str]
    _llm_type = "scripted"

    def bind_tools(self, tools, **kwargs):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        answers = [each.content for each in messages if isinstance(each, ToolMessage)]
        if len(answers) < len(self.opening):
            calls = [call(url=self.opening[len(answers)])]
        elif more := re.search(r"part=(\d+), or with a query.$", answers[-1]):
            calls = [call(url=self.opening[-1], part=int(more[1]))]
        else:
            calls = []
        calls = [each | {"id": str(len(answers))} for each in calls]
        message = AIMessage("" if calls else "Done.", tool_calls=calls)
        return ChatResult(generations=[ChatGeneration(message=message)])


@pytest.mark.parametrize("is_async", [False, True])
def test_an_agent_with_memory_reads_a_long_page_in_parts(site, is_async):
    opening = ["tide mill manual", site.add("/wall", CHALLENGE), site.add("/manual", manual())]
    question, config = {"messages": ["Read it."]}, {"configurable": {"thread_id": "1"}}
    with AdaptiveFetchTool(**LOCAL) as tool:
        agent = create_agent(ScriptedModel(opening=opening), [tool], checkpointer=InMemorySaver())
        state = (
            asyncio.run(agent.ainvoke(question, config))
            if is_async
            else agent.invoke(question, config)
        )
    words, wall, *parts = [each for each in state["messages"] if isinstance(each, ToolMessage)]
    assert ROUTING_RULE in words.content
    assert (wall.status, wall.artifact.verdict) == ("error", "challenge")
    assert len(parts) > 15
    assert "".join(page_text(each.content) for each in parts) == parts[0].artifact.content
    assert site.paths.count("/manual") == 1
    assert agent.get_state(config).values["messages"][-1].content == "Done."


@pytest.mark.parametrize("start", ["https://example.com/a", "https://bad host/"])
def test_a_typed_secret_leaves_no_tail(start):
    tool = AdaptiveFetchTool(http=replay({}), browser="never")
    arguments = {"url": f"{start}?token=a {SECRET}"}
    message = tool.invoke({"type": "tool_call", "id": "1", "name": tool.name, "args": arguments})
    assert SECRET not in message.content + message.artifact.to_json(trace=True)
