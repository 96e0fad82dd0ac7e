import pytest

from adaptive_fetch import Fetcher
from support.pages import article
from support.replay import replay

pytestmark = pytest.mark.anyio
URL = "https://example.com/private"


async def read(robots, **options):
    http = replay({URL: article(), "https://example.com/robots.txt": robots})
    async with Fetcher(http=http, browser="never", respect_robots=True, **options) as fetcher:
        return await fetcher.fetch(URL)


@pytest.mark.parametrize(
    ("kept", "lost", "reason"), [("Allow: /", "public\n", "robots"), ("Allow: /p", "\n#", "ok")]
)
async def test_a_rule_that_the_limit_cuts_does_not_count(kept, lost, reason):
    start = "User-agent: *\nDisallow: /\n#".ljust(512_000 - len(kept) - 1)
    assert (await read(f"{start}\n{kept}{lost}")).reason == reason


async def test_a_robots_txt_that_is_too_large_is_named():
    result = await read("#" * 20_000, max_bytes=10_000)
    assert result.reason == "too_large"
    assert "robots.txt" in result.summary
