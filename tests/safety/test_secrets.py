import logging
from urllib.parse import quote

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adaptive_fetch import Fetcher, Secrets, redact
from adaptive_fetch_transports import HttpxTransport
from support.pages import article
from support.server import LOCAL
from support.tls import TlsSite, trusting_context

SECRET_NAMES = [
    *("token", "access_token", "accessToken", "api_key", "apikey", "API-KEY", "key", "password"),
    *("client_secret", "X-Amz-Signature", "X-Amz-Credential", "sig", "code", "PHPSESSID", "jwt"),
    *("auth", "user%5Bpassword%5D", "passcode", "passkey", "rlkey", "resourcekey", "privkey"),
    *("userkey", "consumerkey", "unlocked_article_code"),
]
PLAIN_NAMES = ["q", "page", "author", "keyword", "country_code", "design", "monkey", "passage"]
PLAIN_NAMES += ["hotkey", "sortkey", "zipcode"]
secrets = st.text("abcXYZ019-_.~%+/=;", min_size=1, max_size=30).map(lambda text: f"S3{text}S3")


@given(
    st.sampled_from(SECRET_NAMES), secrets, st.sampled_from("?&#"), st.sampled_from(["", "&a=1"])
)
def test_a_secret_value_is_hidden_and_nothing_else(name, secret, mark, tail):
    start = f"Could not read https://example.com/a{'?q=1&' if mark == '&' else mark}{name}="
    hidden = redact(f"{start}{secret}{tail} in time")
    assert hidden == f"{start}[redacted]{tail} in time"
    assert redact(hidden) == hidden


@given(st.sampled_from(SECRET_NAMES), secrets, st.integers(0, 2))
def test_a_secret_in_a_nested_url_is_hidden(name, secret, layers):
    inner = f"https://example.org/?{name}={secret}"
    for _ in range(layers):
        inner = quote(inner, safe="")
    assert "S3" not in redact(f"https://example.com/login?next={inner}")


@given(st.text("abc019@:%!", max_size=20))
def test_a_password_is_hidden(password):
    assert redact(f"http://me:S3{password}@proxy:1/a@b") == "http://me:[redacted]@proxy:1/a@b"


@given(st.lists(st.tuples(st.sampled_from(PLAIN_NAMES), st.text("abc019", max_size=40))))
def test_an_ordinary_url_is_unchanged(pairs):
    url = "https://example.com:8443/@me/a?" + "&".join(map("=".join, pairs))
    assert redact(url) == url


def test_a_known_format_is_hidden_under_any_name():
    assert redact("https://example.com/?t=eyJhbGciOiJub25lIn0.eyJzdWIiOiJtZSJ9.").endswith(
        "=[redacted]"
    )


@pytest.mark.anyio
async def test_only_the_two_urls_of_a_result_are_exact(site):
    head = '<link rel="canonical" href="/a?token=hunter2">'
    site.add("/a", article(head=head, extra='<p>More is <a href="#notes">in the notes</a>.</p>'))
    url = f"{site.url}/a?token=hunter2"
    async with Fetcher(**LOCAL) as fetcher:
        result = await fetcher.fetch(url)
    assert result.url == result.final_url == url
    assert "hunter2" not in msgspec.structs.replace(result, url="", final_url="").to_json(
        trace=True
    )


@pytest.mark.anyio
@pytest.mark.parametrize("protocol", ["h2", "http/1.1"])
async def test_debug_logs_hold_no_secret(caplog, protocol):
    caplog.set_level(logging.DEBUG)
    with TlsSite(protocols=[protocol]) as site:
        site.add("/a", article(), headers={"Set-Cookie": "id=hunter2"})
        async with Fetcher(**LOCAL, http=HttpxTransport(ssl_context=trusting_context())) as fetcher:
            url = f"{site.url}/a?token=hunter2"
            assert (await fetcher.fetch(url, headers={"Authorization": "Bearer hunter2"})).ok
    ours = [record.getMessage() for record in caplog.records if record.threadName == "MainThread"]
    assert any("token=[redacted]" in message for message in ours)
    assert not any("hunter2" in message for message in ours)


@pytest.mark.anyio
@pytest.mark.parametrize("named", [False, True])
async def test_the_callers_headers_stay_on_the_requested_origin(site, other_site, named):
    url = site.add("/a", "", 302, {"Location": other_site.add("/b", article())})
    headers = {"Authorization": "Bearer hunter2", "X-Team": "mills"}
    async with Fetcher(**LOCAL) as fetcher:
        assert (await fetcher.fetch(url, headers={site.url: headers} if named else headers)).ok
    assert [site.requests[0].headers[name] for name in headers] == list(headers.values())
    assert [other_site.requests[0].headers[name] for name in headers] == [None, None]


@pytest.mark.anyio
async def test_a_redirect_cannot_borrow_another_origins_token(site, other_site):
    url = site.add("/a", "", 302, {"Location": other_site.add("/b", article())})
    async with Fetcher(**LOCAL, headers={other_site.url: {"Cookie": "id=1"}}) as fetcher:
        await fetcher.fetch(url)
    assert other_site.requests[0].headers["cookie"] is None


@pytest.mark.anyio
@pytest.mark.parametrize("headers", [{"Cookie": "a=1"}, {"X-Api-Key": "1"}, {"X-Me": "Bearer 1"}])
async def test_an_unbound_credential_raises(site, other_site, headers):
    with pytest.raises(ValueError, match="name its origin"):
        Fetcher(headers=headers)
    async with Fetcher(**LOCAL) as fetcher:
        with pytest.raises(ValueError, match="name its origin"):
            await fetcher.fetch_all([site.url, other_site.url], headers=headers)
        with pytest.raises(ValueError, match="name its origin"):
            fetcher.stream(iter([site.url]), headers=headers)
        results = await fetcher.fetch_all([site.add("/a", article()), "not a url"], headers=headers)
    assert [result.ok for result in results] == [True, False]
    assert other_site.connections == 0


@pytest.mark.parametrize("password", ["p/ss", "p#ss", "p?ss"])
def test_a_password_that_breaks_its_url_is_hidden(password):
    assert redact(f"https://me:{password}@example.com/") == "https://me:[redacted]@example.com/"


@pytest.mark.parametrize("url", ["http://[::1]/@me", "http://a.example:81/@me", "file://C:/a@b"])
def test_an_at_sign_in_a_path_is_no_password(url):
    assert redact(url) == url


def test_a_session_in_the_path_leaves_the_query():
    assert redact("/a;jsessionid=S3?id=7") == "/a;jsessionid=[redacted]?id=7"
    assert redact("/a?id=7&amp;token=S3?S3") == "/a?id=7&amp;token=[redacted]"


@pytest.mark.anyio
@pytest.mark.parametrize("link", ["#notes", "/share?u=%2Fa%3Ftoken%3Dhunter%2B2"])
async def test_links_do_not_repeat_a_secret_that_a_meta_refresh_led_to(site, link):
    site.add("/a", article(extra=f'<p>More is <a href="{link}">in the notes</a>.</p>'))
    url = site.add("/", '<meta http-equiv="refresh" content="0; url=/a?token=hunter+2">')
    async with Fetcher(**LOCAL) as fetcher:
        result = await fetcher.fetch(url)
    assert "[in the notes](" in result.content
    assert "hunter" not in result.content


@given(st.text("abcXYZ019-_", min_size=7, max_size=30), st.text(max_size=9), st.text(max_size=9))
def test_a_remembered_cookie_is_hidden_wherever_it_stands(value, before, after):
    remembered = Secrets()
    remembered.headers([("Set-Cookie", f"id=7{value}; Path=/")])
    assert f"7{value}" not in remembered.text(f"{before}7{value}{after}")


@pytest.mark.anyio
async def test_a_cookie_that_the_site_renews_replaces_the_callers(site):
    site.add("/b", article())
    url = site.add("/a", "", 302, {"Location": "/b", "Set-Cookie": "id=new"})
    async with Fetcher(**LOCAL) as fetcher:
        await fetcher.fetch(url, headers={"Cookie": "id=old; theme=dark"})
    assert site.requests[1].headers["cookie"] == "theme=dark; id=new"


@pytest.mark.parametrize("token", ["eyJhbGciOiJIUzI1.eyJzdWIiOiIx.c2ln", "ghp_" + "aB3" * 12])
def test_a_token_of_a_known_format_is_hidden_in_a_path_too(token):
    url, secrets = f"https://example.com/in/{token}/a?b=c", Secrets()
    assert secrets.url(url) == "https://example.com/in/[redacted]/a?b=c"
    assert secrets.text(f"Hello, {token}.") == "Hello, [redacted]."


@pytest.mark.parametrize(
    "slug", ["sk-telecom-sells-its-2024-towers", "github_pat_rotation_for_teams_and_for_you"]
)
def test_a_slug_is_no_token(slug):
    assert redact(f"https://example.com/{slug}") == f"https://example.com/{slug}"


@pytest.mark.parametrize("name", SECRET_NAMES)
def test_each_secret_name_is_known(name):
    assert redact(f"/?{name}=1") == f"/?{name}=[redacted]"


@pytest.mark.parametrize("value", ["a<b", "a b", 'a"b', "a\tb"])
def test_a_typed_value_is_hidden_to_its_end(value):
    assert redact(f"/?token={value}&q=c d", is_url=True) == "/?token=[redacted]&q=c d"


@pytest.mark.parametrize(
    "cookie", ["tz=Europe/London", "last=20240305", "seen=tide-mills", "cookie_consent=2024-03-05"]
)
def test_a_cookie_of_ordinary_words_is_not_hunted_in_text(cookie):
    remembered, (name, value) = Secrets(), cookie.split("=")
    assert remembered.headers([("Cookie", cookie)]) == [("Cookie", f"{name}=[redacted]")]
    assert remembered.text(f"Open in {value}.") == f"Open in {value}."
    remembered.headers([("Cookie", f"session={value}")])
    assert remembered.text(f"Open in {value}.") == "Open in [redacted]."


KEY = "3f9a1c77b2e4f6a8d0c1b2a3948576ab"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, KEY) for name in ("appid", "APPID", "app_id", "sas", "sign", "tkn")),
        ("hdnts", f"st=1700000000~exp=1700000600~acl=/*~hmac={KEY}"),
        ("hdnea", f"exp%3D1700000600%7Eacl%3D%2F*%7Ehmac%3D{KEY}"),
    ],
)
def test_a_key_under_a_name_that_does_not_say_so(name, value):
    url = f"https://example.com/?{name}={value}&q=1"
    assert redact(url) == url.replace(value, "[redacted]")


@pytest.mark.parametrize(
    "pair",
    [
        *("appid=440", "appId=com.example.tides2", "appid=0b5f1c2e-7a41-4c8d-9e55-1f0a6b3d2c77"),
        *("sign=leo", "sas=1", f"commit={KEY}"),
    ],
)
def test_a_public_id_under_such_a_name_stays(pair):
    assert redact(url := f"https://example.com/?{pair}") == url
