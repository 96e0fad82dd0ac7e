"""Short pages of manuals and blogs, which speak of walls or stand beside their words."""

import pytest

from support.pages import FOOTER, NAVIGATION, page

SIGN_IN = "<h1>Log in</h1><p>You must log in before you can upload a schedule.</p>"
POST = "<h1>Install</h1><p>Install it with pip, and then read the guide.</p>"
APP = '<script src="/assets/theme.js"></script><script src="/assets/comments.js"></script>'


def site(body):
    return page(f"{NAVIGATION}<main><article>{body}</article></main>{FOOTER}", "Mill Notes")


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ("<pre><code>mill login --user ann</code></pre>", "thin"),
        ("<p>Use <code>login</code>.</p><table><tr><th>Option<tr><td>--user</table>", "thin"),
        ("", "login"),
        ("<pre>Unauthorized</pre>", "login"),
        ("<pre><code>Your address: 203.0.113.9</code></pre>", "login"),
        ('<pre><code>mill login</code></pre><form><input type="password"></form>', "login"),
    ],
)
def test_a_page_that_shows_how_to_log_in_is_no_login(verdict, more, reason):
    assert verdict(site(SIGN_IN + more)).reason == reason


def test_an_excerpt_of_another_post_is_not_the_message_of_this_one(verdict):
    excerpt = "You must log in to continue reading this article, says the notice on our new site."
    cards = f'<a href="/other"><div>Next</div><div>{excerpt}</div></a>' * 2
    assert verdict(site(f"{POST}<div>{cards}</div>")).ok


def test_a_short_post_is_no_shell_for_what_its_comments_ask(verdict):
    plea = "<noscript>Please enable JavaScript to view the comments.</noscript>"
    assert verdict(site(POST) + plea + APP).ok
    assert verdict(site("<h1>Install</h1>") + plea + APP).reason == "script_shell"


@pytest.mark.parametrize(
    "message", ["Unexpected Application Error!", "Failed to load API definition."]
)
def test_an_application_that_says_it_failed(verdict, message):
    hint = "<p>A developer can show something kinder here, by giving each of the routes a boundary"
    html = page(f"<h2>{message}</h2>{hint} of its own that catches what it throws.</p>{APP}", "App")
    assert verdict(html, rendered=True).reason == "server_error"
