import pytest

from adaptive_fetch.extraction.html import read_html
from adaptive_fetch.judge import judge

URL = "https://example.com/news/some-story"


@pytest.fixture
def verdict():
    """Read an HTML page and judge it."""

    def read(html, status=200, headers=None, url=URL, asked=URL, rendered=False, **options):
        page = read_html(html, url=url, **options)
        return judge(
            page,
            url=url,
            requested_url=asked,
            status=status,
            headers=headers or {},
            rendered=rendered,
        )

    return read
