"""The document loader."""

import logging
from collections.abc import AsyncGenerator, Collection, Generator, Iterable
from contextlib import AsyncExitStack, ExitStack, aclosing
from typing import Any

from langchain_core.document_loaders import BaseLoader
from langchain_core.documents import Document

from adaptive_fetch import Fetcher, Result, SyncFetcher, bind_headers, redact
from adaptive_fetch.agent import without_credentials
from adaptive_fetch_langchain.documents import to_document
from adaptive_fetch_langchain.fetchers import AnyFetcher, Results, checked
from adaptive_fetch_langchain.progress import progress
from adaptive_fetch_langchain.urls import Remembered, Run

# Not below "adaptive_fetch", whose NullHandler would hide a skipped URL from a plain script.
log = logging.getLogger("adaptive_fetch_langchain")

_FROM_WEB_BASE_LOADER = {
    "url": "pass the URL as the first argument",
    "web_path": "pass the URL as the first argument",
    "web_paths": "pass the URLs as the first argument",
    "header_template": "use headers",
    "proxies": "use proxy",
    "requests_per_second": "use rate_per_host",
    "requests_kwargs": "use timeout, headers and proxy",
    "continue_on_failure": "that is the default, and raise_on_failure=True is its opposite",
    "raise_for_status": "use raise_on_failure",
    "session": "use fetcher",
    "bs_kwargs": "leave it out to get the main content, or use selector",
    "bs_get_text_kwargs": "use format='text'",
    "verify_ssl": "certificates are always checked; name a private CA in SSL_CERT_FILE",
}


class LoadError(Exception):
    """A URL was not ok, under `raise_on_failure=True`."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        url = redact(" ".join(self.result.url.split()), is_url=True)
        return f"{url} was not loaded ({self.result.verdict}). {self.result.summary}"


class AdaptiveFetchLoader(BaseLoader):
    """One Document of clean Markdown for each distinct URL that is ok, in input order.

    Any other URL is logged and kept in `failures`, or raises `LoadError` under `raise_on_failure`.
    `options` are those of `Fetcher`; beside a shared `fetcher` they apply to this loader alone.
    """

    def __init__(
        self,
        urls: str
        | Iterable[str]
        | None = None,  # Optional only so that `web_paths=` gets its hint.
        *,
        fetcher: AnyFetcher | None = None,
        raise_on_failure: bool = False,
        show_progress: bool | None = None,
        **options: Any,
    ) -> None:
        for name in options.keys() & _FROM_WEB_BASE_LOADER.keys():
            raise TypeError(f"unknown option {name!r}: {_FROM_WEB_BASE_LOADER[name]}")
        if isinstance(urls, bytes) or not isinstance(urls, Iterable):
            raise TypeError(f"urls must be a URL or an iterable of URLs, not {type(urls).__name__}")
        urls = [urls] if isinstance(urls, str) else urls
        self._urls = list(urls) if isinstance(urls, Collection) else Remembered(urls)
        checked(fetcher, options)
        if options.get("headers"):
            options["headers"] = bind_headers(options["headers"], self._urls)
        in_force, self._own_options, self._call_options = checked(fetcher, options)
        self._selector, self._headers = in_force.selector, in_force.headers
        self._fetcher = fetcher
        self._raises = raise_on_failure
        self._show_progress = show_progress
        self.failures: list[Result] = []  # Of the latest load.

    def lazy_load(self) -> Generator[Document]:
        return self._documents(Run(self._urls, self._selector), in_order=True)

    def alazy_load(self) -> AsyncGenerator[Document]:
        return self._adocuments(Run(self._urls, self._selector), in_order=True)

    def load(self) -> list[Document]:
        run = Run(self._urls, self._selector)
        # Everything is kept anyway, so no host has to wait for its place in the order.
        return run.sorted(list(self._documents(run, in_order=self._raises)))

    async def aload(self) -> list[Document]:
        run = Run(self._urls, self._selector)
        return run.sorted([each async for each in self._adocuments(run, in_order=self._raises)])

    def _documents(self, run: Run, *, in_order: bool) -> Generator[Document]:
        self.failures = run.failures
        with ExitStack() as stack:
            fetcher = self._fetcher
            if not isinstance(fetcher, SyncFetcher):
                fetcher = stack.enter_context(SyncFetcher(**self._own_options))
            advance = stack.enter_context(progress(run.total, self._show_progress))
            stream = fetcher.stream_in_order if in_order else fetcher.stream
            for result in stack.enter_context(stream(run.urls, **self._call_options)):
                advance()
                if self._admits(run, result):
                    yield self._document(result)

    async def _adocuments(self, run: Run, *, in_order: bool) -> AsyncGenerator[Document]:
        self.failures = run.failures
        async with AsyncExitStack() as stack:
            fetcher = self._fetcher or await stack.enter_async_context(Fetcher(**self._own_options))
            advance = stack.enter_context(progress(run.total, self._show_progress))
            results = Results(fetcher, run.urls, self._call_options, in_order=in_order)
            async for result in await stack.enter_async_context(aclosing(results)):
                advance()
                if self._admits(run, result):
                    yield self._document(result)

    def _document(self, result: Result) -> Document:
        return to_document(without_credentials(result, self._headers), self._selector)

    def _admits(self, run: Run, result: Result) -> bool:
        if not result.ok:
            run.failures.append(result)
            if self._raises:
                raise LoadError(result)
            log.warning("%s", str(LoadError(result)))
        return result.ok
