import os

import pytest
from hypothesis import HealthCheck, settings

from support import loopback
from support.server import Site

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
    del os.environ[name]
loopback.install()


@pytest.fixture(autouse=True)
def only_loopback():
    """Fails a test that tried to reach out, even where the product swallowed the refusal."""
    yield
    escapes, loopback.escapes[:] = list(loopback.escapes), []
    assert not escapes, f"traffic tried to leave loopback: {escapes}"


@pytest.fixture(params=["asyncio", "trio"])
def anyio_backend(request):
    return request.param


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def other_site():
    with Site() as server:
        yield server
