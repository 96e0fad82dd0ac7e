"""Small pages of each kind."""

TITLE = "How tide mills worked"
PARAGRAPHS = [
    "A tide mill stores sea water behind a dam as the tide comes in, and lets it out through a "
    "wheel once the tide has fallen far enough to leave the wheel clear.",
    "The miller's day therefore followed the moon rather than the sun. Each working shift began "
    "about fifty minutes later than the one before it, and often fell in the middle of the night.",
    "The gates in the dam were hinged so that the rising water pushed them open. When the flow "
    "turned, the weight of the pond closed them again without any help from the miller.",
    "Most of these mills ground grain, although some sawed timber or drove hammers. A pond of a "
    "few hectares could turn two pairs of stones for five hours on every tide.",
    "Steam engines made the trade unprofitable during the nineteenth century. A handful of mills "
    "have been restored since then, and some of them sell their own flour to visitors.",
]
NAVIGATION = (
    '<nav><ul><li><a href="/">Home</a></li><li><a href="/topics">Topics</a></li>'
    '<li><a href="/about">About us</a></li><li><a href="/contact">Contact</a></li></ul></nav>'
)
FOOTER = '<footer><p>All rights reserved.</p><a href="/privacy">Privacy</a></footer>'


def page(body, title=TITLE, head=""):
    return (
        f'<!doctype html><html lang="en"><head><title>{title}</title>{head}</head>'
        f"<body>{body}</body></html>"
    )


def article(title=TITLE, head="", extra="", paragraphs=PARAGRAPHS, before="", after=""):
    """A title and five paragraphs. `extra` ends the article; `before` and `after` are outside."""
    text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    main = f"<main><article><h1>{title}</h1>{text}{extra}</article></main>"
    return page(f"{before}{NAVIGATION}{main}{after}{FOOTER}", title, head)


def story(paragraphs, below, heading="<h1>Tide mills</h1>"):
    text = "".join(f"<p>{PARAGRAPHS[n % 5]} That was in {1700 + n}.</p>" for n in range(paragraphs))
    return page(f"<main><article>{heading}{text}</article>{below}</main>", "Tide mills")


def shell(head=""):
    return page('<div id="root"></div><script src="/app.js"></script>', "App", head)


SHELL = shell()
CHALLENGE = page(
    "<h1>Checking your browser before you continue</h1>"
    "<noscript>Enable JavaScript and cookies to continue</noscript>"
    "<script>window._cf_chl_opt = {cType: 'managed'};</script>",
    "Just a moment...",
)
PAYWALL = page(
    NAVIGATION
    + f"<main><article><h1>{TITLE}</h1><p>{PARAGRAPHS[0]}</p>"
    + '<div class="paywall"><h2>Subscribe to continue reading</h2>'
    + '<p>This article is for subscribers only.</p><a href="/subscribe">Subscribe now</a></div>'
    + "</article></main><aside><ul>"
    + "".join(f'<li><a href="/story/{n}">Another story, number {n}</a></li>' for n in range(30))
    + "</ul></aside>"
)
LOGIN = page(
    '<main><h1>Sign in</h1><form method="post" action="/login"><label>Email <input name="email">'
    '</label><label>Password <input type="password" name="password"></label>'
    "<button>Sign in</button></form></main>",
    "Sign in",
)
