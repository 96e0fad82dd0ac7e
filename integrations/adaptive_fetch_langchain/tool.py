"""The reader as a LangChain tool."""

import asyncio
from functools import partial
from typing import Any, Literal, Self

from langchain_core.messages import ToolMessage
from langchain_core.tools import ArgsSchema, BaseTool
from pydantic import BaseModel, Field, PrivateAttr

from adaptive_fetch import SyncFetcher, bind_headers
from adaptive_fetch.agent import ARGUMENTS, DESCRIPTION, NAME, PART_CHARS, PageReader
from adaptive_fetch_langchain.artifact import as_artifact
from adaptive_fetch_langchain.fetchers import AnyFetcher, checked, run_on


class Arguments(BaseModel):
    """All that a model may choose."""

    url: str = Field(description=ARGUMENTS["url"])
    selector: str | None = Field(default=None, description=ARGUMENTS["selector"])
    query: str | None = Field(default=None, description=ARGUMENTS["query"])
    part: int | None = Field(default=None, description=ARGUMENTS["part"])


class AdaptiveFetchTool(BaseTool):
    """Reads one URL for a model, in parts, with the `Result` as the message's artifact.

    Takes the options of `Fetcher` and the fields of `BaseTool`. Without a shared `fetcher` it keeps
    its connections, pacing and Chrome until it is closed or collected.
    """

    name: str = NAME
    description: str = DESCRIPTION
    args_schema: ArgsSchema | None = Arguments
    response_format: Literal["content", "content_and_artifact"] = "content_and_artifact"

    # Private, so that no proxy password or header reaches a repr, a trace or a model.
    _reader: PageReader = PrivateAttr()
    _shared: AnyFetcher | None = PrivateAttr()
    _blocking: SyncFetcher = PrivateAttr()

    def __init__(
        self, *, fetcher: AnyFetcher | None = None, part_chars: int = PART_CHARS, **options: Any
    ) -> None:
        fields = {name: options.pop(name) for name in options.keys() & BaseTool.model_fields.keys()}
        fields.setdefault("handle_validation_error", _wrong_arguments)
        super().__init__(**fields)
        _, own_options, call_options = checked(fetcher, options)
        # A model names the URLs, so a credential must name its origin.
        bind_headers(options.get("headers") or {}, None)
        self._reader = PageReader(part_chars=part_chars, **call_options)
        self._shared = fetcher
        # It starts its thread on first use. That thread's loop outlives any `asyncio.run`.
        self._blocking = fetcher if isinstance(fetcher, SyncFetcher) else SyncFetcher(**own_options)

    # LangChain evaluates these annotations anew on every call, so they are kept few and plain.
    def _run(self, url: str, **arguments: Any) -> Any:
        future = self._blocking.submit(partial(self._reader.read, url=url, **arguments))
        try:
            answer = future.result()
        finally:
            future.cancel()  # On Ctrl-C.
        return answer.text, as_artifact(answer.result)

    async def _arun(self, url: str, **arguments: Any) -> Any:
        read = partial(self._reader.read, url=url, **arguments)
        answer = await run_on(self._shared or self._blocking, read)
        return answer.text, as_artifact(answer.result)

    def run(self, *args: Any, **kwargs: Any) -> Any:
        return _with_status(super().run(*args, **kwargs))

    async def arun(self, *args: Any, **kwargs: Any) -> Any:
        return _with_status(await super().arun(*args, **kwargs))

    def close(self) -> None:
        """Release the cache, and the connections and Chrome that are this tool's own."""
        self._reader.forget()
        if self._blocking is not self._shared:
            self._blocking.close()

    async def aclose(self) -> None:
        await asyncio.to_thread(self.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.aclose()

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        # Some agent frameworks copy their tools deeply. Threads and sockets can only be shared.
        return self.model_copy()


def _with_status(output: Any) -> Any:
    # LangChain's own way to this status, a ToolException, would drop the artifact.
    if isinstance(output, ToolMessage) and not (output.artifact and output.artifact.ok):
        output.status = "error"
    return output


def _wrong_arguments(error: Exception) -> str:
    return "Wrong arguments. Give url as one string; selector and query are strings, part a number."
