import logging

import pytest

from adaptive_fetch import SyncFetcher
from chrome.kit import REQUIRED, eventually, running_chrome
from support.pages import article
from support.server import Site


@pytest.fixture(scope="module")
def fetcher():
    """One real Chrome for a module's tests, started now so that no short timeout pays for it."""
    with SyncFetcher(**REQUIRED) as shared:
        with Site() as site:
            assert shared.fetch(site.add("/", article())).ok
        yield shared


@pytest.fixture(scope="module")
def users_chrome():
    with running_chrome("chromium") as hands:
        yield hands


@pytest.fixture
def hands(users_chrome):
    """The user's Chrome, logged out. A test must leave it with just the tab that it had."""
    users_chrome.call("Storage.clearCookies")
    before = eventually(users_chrome.tabs)
    yield users_chrome
    assert eventually(lambda: users_chrome.tabs() == before), users_chrome.tabs()
    assert eventually(lambda: not users_chrome.contexts())


@pytest.fixture(autouse=True)
def no_task_failed(caplog):
    """A background task reports its faults only to the log."""
    yield
    errors = [
        each.getMessage() for each in caplog.get_records("call") if each.levelno >= logging.ERROR
    ]
    assert [error for error in errors if not error.startswith("on_human")] == []
