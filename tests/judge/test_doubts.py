"""Answers that are read, but may not be all that they seem."""

import json

import pytest

from documents.reading import fetch
from support.pages import article

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ({"error": "Unauthorized", "message": "Invalid key", "status": 401}, "uncertain"),
        ({"success": False, "error_code": 7}, "uncertain"),
        ({"errors": [{"message": "No such mill"}], "data": None}, "uncertain"),
        ({"status": "error", "msg": "Try later"}, "uncertain"),
        ({"errors": [{"message": "One field failed"}], "data": {"mill": "Ely"}}, "ok"),
        ({"error": None, "status": "ok", "code": 0}, "ok"),
        ({"error": 0.02, "mean": 4.5}, "ok"),
        ([{"error": "An entry of a log"}], "ok"),
    ],
)
async def test_json_that_is_only_an_error_is_no_strong_content(site, answer, reason):
    result = await fetch(site.add("/", json.dumps(answer), content_type="application/json"))
    assert (result.reason, json.loads(result.content)) == (reason, answer)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("<Error><Code>NoSuchKey</Code><Key>a/b</Key></Error>", "uncertain"),
        ("<s:Envelope><s:Body><s:Fault>No such mill</s:Fault></s:Body></s:Envelope>", "uncertain"),
        ("<response><mill>Ely</mill><error>0.02</error></response>", "ok"),
    ],
)
async def test_xml_that_is_only_an_error_is_no_strong_content(site, answer, reason):
    result = await fetch(site.add("/", answer, content_type="application/xml"))
    assert (result.reason, answer in result.content) == (reason, True)


async def test_a_source_file_may_be_full_of_errors(site):
    names = "Timeout Connection Proxy Protocol Read Write Server Network Gateway Request".split()  # noqa: SIM905
    source = "".join(f"#define HTTP_{it}_ERROR 1 /* {it} failed, try again */\n" for it in names)
    assert (await fetch(site.add("/errors.h", source, content_type="text/plain"))).ok
    settings = "handlers:\n- url: /queue\n  script: queue.py\n  login: admin\n"
    assert (await fetch(site.add("/app.yaml", settings, content_type="text/plain"))).ok
    refusal = "Sorry, the server had an error 500. Try again later."
    assert not (await fetch(site.add("/a.py", refusal, content_type="text/plain"))).ok


@pytest.mark.parametrize(
    ("path", "following", "is_part"),
    [
        ("/story", "/story?page=2", True),
        ("/story/", "/story/2/", True),
        ("/story.html", "/story-2.html", True),
        ("/topic/page-2", "/topic/page-3", True),
        ("/view?t=7", "/view?t=7&start=15", True),
        ("/story", "/other-story", False),
        ("/comic/1/", "/comic/2/", False),
        ("/?p=1", "/?p=2", False),
        ("/story?page=4", "/story", False),
        ("/story?page=4", "/story?page=4", False),
    ],
)
async def test_a_warning_names_the_next_page_of_the_same_text(site, path, following, is_part):
    html = article(after=f'<a rel="next" href="{following}">Next</a>')
    site.add(path.partition("?")[0], html)
    result = await fetch(site.url + path)
    said = f"This is one of several pages. The next is {site.url}{following}"
    assert (result.reason, result.warnings) == ("ok", [said] * is_part)
    assert len(site.paths) == 1


@pytest.mark.parametrize(
    "pager",
    ['<a class="next" href="?page=2">On</a>', '<span class="current">1</span> <a href="2/">2</a>'],
)
async def test_a_pager_need_not_declare_its_next_page(site, pager):
    html = article(before='<a rel="next" href="/other-story">Next story</a>', extra=pager)
    [warning] = (await fetch(site.add("/story/", html))).warnings
    assert warning.startswith("This is one of several pages.") and "other" not in warning


async def test_the_next_pages_address_gives_no_secret_away(site):
    site.add("/story", article(after='<a rel="next" href="?token=s3cr3tvalue&page=2">Next</a>'))
    [warning] = (await fetch(f"{site.url}/story?token=s3cr3tvalue")).warnings
    assert "page=2" in warning and "s3cr3tvalue" not in warning
