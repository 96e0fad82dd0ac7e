"""Chrome, the user's Chrome and a person."""

from .. import pages as p
from ..script import (
    AUTO,
    NO_ISOLATED,
    NO_USER,
    ORIGIN,
    URL,
    Page,
    Script,
    data,
    has,
    lacks,
    never,
)
from .verdicts import RATE_LIMITED

USER = AUTO | {"browserSession": "user"}
INTERACTIVE = AUTO | {"browserSession": "interactive"}
_IN_USERS_CHROME = {
    "ok": True,
    "source": "browser_user",
    "content": p.STORY,
    "chromeUsed": True,
    "safetyFlags": has("user_session_used", lacks=["human_action_taken"]),
}
_DATA_URL = f"{ORIGIN}/data/tide-mill.json"
_PAINTS_ITS_TEXT = {
    f"{ORIGIN}/app.js": Page(
        "fetch('/data/tide-mill.json').then(answer => answer.json()).then(story => {"
        "document.title = story.title; root.innerHTML = '<canvas></canvas>'})",
        type="text/javascript",
    ),
    _DATA_URL: data({"slug": "tide-mill", "title": p.TITLE, "body": p.prose()}),
}


def no_chrome_for(id: str, what: str, page: Page) -> Script:
    about = f"{what} starts no isolated Chrome."
    result = {"ok": False, "chromeUsed": False}
    return Script(
        f"chrome-not-for-{id}", about, page, result, [NO_ISOLATED], options=AUTO, isolated={}
    )


# fmt: off
SCRIPTS = [
    Script("chrome-after-challenge", "A check that Chrome passes by itself gives the page.",
           p.CHALLENGE,
           {"ok": True, "source": "browser_isolated", "content": p.STORY,
            "safetyFlags": has("waf_detected")}, options=AUTO, isolated={URL: p.SHORT}),
    Script("chrome-challenge-stays", "A check that stays is a `challenge`, and Chrome was used.",
           p.CHALLENGE, {"verdict": "challenge", "chromeUsed": True, "chromeRequired": False},
           [NO_USER], options=AUTO, isolated={}, user={URL: p.DECOY}),
    Script("chrome-shell-is-a-login", "A shell that renders a login form is `auth_required`.",
           p.SHELL, {"verdict": "auth_required", "chromeUsed": True}, options=AUTO,
           isolated={URL: p.LOGIN}),
    Script("chrome-network-api", "JSON that the page loaded can be its text, and is not replayed.",
           p.SHELL,
           {"ok": True, "source": "network_api", "content": p.STORY, "finalUrl": URL,
            "safetyFlags": has("network_api_discovered")}, [never(_DATA_URL)], options=AUTO,
           isolated=_PAINTS_ITS_TEXT),
    no_chrome_for("404", "A 404", p.NOT_FOUND),
    no_chrome_for("429", "A 429", RATE_LIMITED),
    Script("chrome-user", "A login wall is read in the user's Chrome, with its flag.", p.LOGIN,
           _IN_USERS_CHROME, options=USER, isolated={}, user={URL: p.SHORT}),
    Script("chrome-existing", "`existing` is `user`, and also gets a 404, as private pages give.",
           p.NOT_FOUND, _IN_USERS_CHROME, options=AUTO | {"browserSession": "existing"},
           isolated={}, user={URL: p.SHORT}),
    Script("chrome-user-not-needed", "The user's Chrome is left alone where HTTP will do.",
           p.article(5), {"source": "fetch", "safetyFlags": lacks("user_session_used")}, [NO_USER],
           options=USER, user={URL: p.DECOY}),
    Script("chrome-user-flag-on-failure", "The flag is set even where that Chrome did not help.",
           p.LOGIN,
           {"verdict": "auth_required", "chromeUsed": True,
            "safetyFlags": has("user_session_used", lacks=["human_action_taken"])},
           options=USER, isolated={}, user={}, after_person={URL: p.DECOY}),
    Script("chrome-person", "A wall that a person clears is `human_resolved`.", p.LOGIN,
           {"verdict": "human_resolved", "source": "human_resolved", "content": p.STORY,
            "safetyFlags": has("user_session_used", "human_action_taken")},
           options=INTERACTIVE, isolated={}, user={}, after_person={URL: p.SHORT}),
]
# fmt: on
