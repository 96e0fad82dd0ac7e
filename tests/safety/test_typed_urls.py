import pytest

from adaptive_fetch.safety.urls import typed_url
from adaptive_fetch.transport import FetchError

URL = "https://example.com/Mill_(machine)"


@pytest.mark.parametrize(
    "pasted",
    [
        *("{}", "`{}`", "({})", "\u2018{}\u2019", "« {} »", "**{}**", "<{}>.", "(**`{}`**),"),
        *('[t]({} "Title")', "[a [b]](<{}>)", "\u202a{}\u202c", "`\u2066{}\u2069`"),
    ],
)
@pytest.mark.parametrize("url", [URL, URL.removeprefix("https://")])
def test_what_a_url_was_pasted_in_is_dropped(pasted, url):
    assert typed_url(pasted.format(url)).href == URL


@pytest.mark.parametrize("pasted", ["`{0}", "({0}", "({0}) ({0})", "[a]({0}) [b]({0})", "``"])
def test_a_stray_mark_makes_no_host_name(pasted):
    with pytest.raises(FetchError) as caught:
        typed_url(pasted.format("https://example.com/a"))
    assert caught.value.reason == "invalid_url"


@pytest.mark.parametrize("url", ["http://[::1]/", "https://example.com/a_*.", URL + "'"])
def test_a_urls_own_marks_stay(url):
    assert typed_url(url).href == url
