from adaptive_fetch import Fetcher
from adaptive_fetch.extraction.documents import read_body
from support.server import LOCAL


def read(body, content_type=None, url="https://example.com/file", format="markdown", selector=None):
    return read_body(
        body.encode() if isinstance(body, str) else body,
        url=url,
        content_type=content_type,
        format=format,
        whole_page=False,
        selector=selector,
    )


async def fetch(url, **options):
    async with Fetcher(**LOCAL | options) as fetcher:
        return await fetcher.fetch(url)
