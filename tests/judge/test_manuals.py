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
        ("<pre><code>Reference: 7KQ2-M9XZ</code></pre>", "login"),
        ("<pre hidden><code>mill login --user ann</code></pre>", "login"),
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
    plea = plea.replace("view the comments", "read this article")
    assert verdict(site("<h1>Install</h1><p>It is easy.</p>") + plea + APP).reason == "script_shell"


@pytest.mark.parametrize(
    "message", ["Unexpected Application Error!", "Failed to load API definition."]
)
def test_an_application_that_says_it_failed(verdict, message):
    hint = "<p>A developer can show something kinder here, by giving each of the routes a boundary"
    html = page(f"<h2>{message}</h2>{hint} of its own that catches what it throws.</p>{APP}", "App")
    assert verdict(html, rendered=True).reason == "server_error"


def test_a_ticket_may_have_an_error_for_its_title(verdict):
    said = "<h1>404 Not Found{}</h1><p>By Ann Lee</p><p>3 May 2021</p><p>The link is dead.</p>"
    assert verdict(page(said.format(" #5"), "mill")).ok
    assert verdict(page(said.format(""), "mill")).reason == "not_found"


def test_cards_beside_a_password_form_do_not_make_it_a_story(verdict):
    card = '<a href="/help"><div>Help</div><div>{}</div></a>'.format(
        "Read how our mills work. " * 3
    )
    assert (
        verdict(page(f'<form><input type="password"></form>{card * 2}', "Mill")).reason == "login"
    )
