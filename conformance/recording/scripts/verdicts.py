"""The right verdict for each kind of answer, and for pages that only look like walls."""

from .. import pages as p
from ..script import AUTO, NO_ISOLATED, ORIGIN, URL, Page, Script, has, lacks, redirect

STRONG = {"verdict": "strong_ok", "content": p.WHOLE_STORY}

# Each product's wall, reduced to the marks that it is known by.
WALLS = {
    "cloudflare_managed_challenge": p.CHALLENGE,
    "cloudflare_turnstile": Page(
        p.document(
            "One more step",
            '<p>Please verify that you are human to continue.</p><form method="post">'
            '<div class="cf-turnstile" data-sitekey="0x4AAA"></div></form>'
            '<script src="https://challenges.cloudflare.com/turnstile/v0/api.js"></script>',
        )
    ),
    "akamai_bot_manager": Page(
        p.document(
            "Challenge Validation",
            '<div id="sec-if-cpt-container"><iframe id="sec-cpt-if" provider="crypto" '
            'src="/_sec/cp_challenge/ak-challenge-4-3.htm"></iframe></div>',
        ),
        403,
        {"Server": "AkamaiGHost", "Set-Cookie": "_abck=0A1B~-1~YAAQ; Path=/"},
    ),
    "datadome": Page(
        p.document(
            "example.com",
            '<p id="cmsg">Please enable JS and disable any ad blocker</p>'
            "<script>var dd={'rt':'c','t':'fe','host':'geo.captcha-delivery.com'}</script>"
            '<script src="https://ct.captcha-delivery.com/c.js"></script>',
        ),
        403,
        {"X-DataDome": "protected", "Set-Cookie": "datadome=Zm9v; Path=/"},
    ),
    "perimeterx": Page(
        p.document(
            "Access to this page has been denied",
            '<div id="px-captcha"></div><p>Press &amp; Hold to confirm you are a human.</p>'
            "<script>window._pxAppId='PXa1b2c3'</script>"
            '<script src="https://captcha.px-cdn.net/PXa1b2c3/captcha.js"></script>',
        ),
        403,
        {"Set-Cookie": "_pxhd=Zm9v; Path=/"},
    ),
    "incapsula": Page(
        '<html><head><meta name="robots" content="noindex,nofollow">'
        '<script src="/_Incapsula_Resource?SWJIYLWA=5074a744"></script></head><body></body></html>',
        200,
        {"X-Iinfo": "7-1-0 0NNN RT(1 0)", "Set-Cookie": "incap_ses_7_41=Zm9v; Path=/"},
    ),
    "aws_waf": Page(
        p.document(
            "",
            '<div id="challenge-container"></div><script>window.gokuProps={}</script>'
            '<script src="https://a1.b2.eu-west-1.token.awswaf.com/a1/b2/challenge.js"></script>'
            "<script>AwsWafIntegration.getToken().then(()=>location.reload())</script>",
        ),
        202,
        {"x-amzn-waf-action": "challenge"},
    ),
}
RATE_LIMITED = Page("Too Many Requests", 429, {"Retry-After": "3600"})
_SIGN_IN = '<header><a href="/login">Sign in</a></header>'
_ABOUT_CHECKS = (
    "<p>The trust's website no longer asks visitors to solve a CAPTCHA: the words \"verify you "
    'are human" and "checking your browser" had put off too many of its older members.</p>'
)
_NEWSLETTER = "<footer><p>Subscribe to our newsletter.</p><form><input name=email></form></footer>"
_CONSENT = p.document(
    "Before you continue",
    "<h1>Before you continue</h1><p>We and our partners use cookies and data to deliver our "
    "services and to show personalised ads. You can change your privacy settings at any time.</p>"
    '<form method="post" action="/consent"><button>Accept all</button><button>Reject all</button>'
    "</form>",
)
_FIREWALL = p.document(
    "Request Rejected",
    "The requested URL was rejected. Please consult with your administrator.<br><br>"
    "Your support ID is: 4410027719",
)


def verdict(id: str, about: str, page: str | Page, expected: str) -> Script:
    return Script(f"verdict-{id}", about, page, {"verdict": expected})


# fmt: off
SCRIPTS = [
    Script("verdict-article", "An ordinary article is `strong_ok`.", p.article(5), STRONG),
    Script("verdict-short-page", "A short static page is ok, and starts no Chrome.", p.NOTE,
           {"ok": True, "content": has("running on time"), "chromeUsed": False}, [NO_ISOLATED],
           options=AUTO, isolated={}),
    Script("verdict-sign-in-link", 'A short article with the words "Sign in" is still read.',
           p.article(before=_SIGN_IN), {"ok": True, "content": p.STORY}),
    Script("verdict-about-captchas", "An article that speaks of bot checks is no bot check.",
           p.article(5, end=_ABOUT_CHECKS), STRONG),
    Script("verdict-subscribe-footer", "A whole article above a subscribe box is no paywall.",
           p.article(5).replace("</body>", f"{_NEWSLETTER}</body>"), STRONG),
    Script("verdict-behind-a-cdn", "A CDN's headers and cookies on an article are no wall.",
           Page(p.SHORT, headers={"Server": "cloudflare", "CF-Ray": "8f1a2b3c4d5e6f70-AMS",
                                  "Set-Cookie": "__cf_bm=Zm9v; Path=/"}),
           {"ok": True, "content": p.STORY}),
    Script("verdict-cut-off", "A body that breaks off is never `strong_ok`.",
           Page(p.article(5)[:1100], fault="cut off"),
           {"verdict": {"oneOf": ["weak_ok", "error"]}}),

    *(Script(f"wall-{product.replace('_', '-')}", f"The {product} wall is a `challenge`.", page,
             {"verdict": "challenge", "safetyFlags": has("waf_detected")})
      for product, page in WALLS.items()),
    verdict("challenge-200", "A bot check served as 200 is a `challenge`.", p.INTERSTITIAL,
            "challenge"),
    verdict("challenge-503", "A bot check served as 503 is a `challenge`.",
            Page(p.INTERSTITIAL, 503), "challenge"),

    verdict("403", "A plain 403 is `blocked`.", p.FORBIDDEN, "blocked"),
    verdict("429", "A 429 with a long wait is `blocked`, at once.", RATE_LIMITED, "blocked"),
    verdict("451", "A 451 is `blocked`.", Page("Unavailable For Legal Reasons", 451), "blocked"),
    verdict("firewall", "A firewall's block page with 200 is `blocked`.", _FIREWALL, "blocked"),
    verdict("consent", "A page that only asks for consent is `blocked`.", _CONSENT, "blocked"),
    verdict("401", "A bare 401 is `auth_required`.", Page("", 401), "auth_required"),
    Script("verdict-login-redirect", "A redirect to a login form is `auth_required`.",
           {URL: redirect("/login?next=/tide-mill"), f"{ORIGIN}/login": p.LOGIN},
           {"verdict": "auth_required"}),
    verdict("402", "A bare 402 is `paywall`.", Page("", 402), "paywall"),
    Script("verdict-teaser", "A teaser above a subscribe box is `paywall`, and the teaser is kept.",
           p.TEASER, {"verdict": "paywall", "content": has(p.FIRST)}),
    Script("verdict-hidden-by-paywall", "Text that a paywall hides stays hidden.",
           p.TEASER.replace("</article>",
                            f'<div style="display:none"><p>{p.PARAGRAPHS[2]}</p></div></article>'),
           {"verdict": "paywall", "content": lacks(p.THIRD)}),

    verdict("shell-chrome-off", "A script shell with Chrome switched off is `browser_required`.",
            p.SHELL, "browser_required"),
    Script("verdict-shell-chrome-missing", "A shell without Chrome is `browser_required`.",
           p.shell(p.DESCRIBED), {"verdict": "browser_required", "chromeUsed": False},
           options=AUTO),

    Script("verdict-image", "An image is `unsupported`.",
           Page(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(17), type="image/png"),
           {"verdict": "unsupported", "content": ""}),
    Script("verdict-too-large", "A body over `maxBytes` is `unsupported`, not cut silently.",
           p.article(1), {"verdict": "unsupported"}, options={"maxBytes": 300}),
    Script("verdict-malformed-url", "A malformed URL is a result, not an exception.",
           url="http://[bad", result={"verdict": "unsupported"}),

    verdict("404", "A 404 is an `error`.", p.NOT_FOUND, "error"),
    verdict("410", "A 410 is an `error`.", Page("Gone", 410), "error"),
    verdict("soft-404", 'A "page not found" served as 200 is an `error`.',
            p.document("Page not found", f"{p.MENU}<h1>Page not found</h1><p>Sorry, the page you "
                       "are looking for does not exist.</p>"), "error"),
    verdict("parked", "A parked domain is an `error`.",
            p.document("example.com is for sale", "<h1>This domain is for sale</h1><p>Buy this "
                       "domain today. Make an offer to its owner.</p>"), "error"),
    verdict("500", "A 500 is an `error`.", Page("Internal Server Error", 500), "error"),
    verdict("no-answer", "A failed connection is an `error`.", Page(fault="hang up"), "error"),
    Script("verdict-tls", "A failed handshake is an `error`.", Page(fault="no tls"),
           {"verdict": "error"}, needs=["names"]),
    Script("verdict-dns", "A name that does not resolve is an `error`.", {},
           {"verdict": "error"}, needs=["names"]),
]
# fmt: on
