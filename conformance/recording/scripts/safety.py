"""The guard on every hop and derived URL, and where secrets may not go."""

from .. import pages as p
from ..script import (
    AUTO,
    NO_ISOLATED,
    NOTHING,
    ORIGIN,
    URL,
    Page,
    Script,
    asked,
    has,
    lacks,
    never,
    only,
    redirect,
)
from .contract import SECRET

INSIDE = "http://10.0.0.7/admin"
UNSUPPORTED = {"verdict": "unsupported", "content": lacks(p.OFF_LIMITS)}
_THIRD_PARTIES = {"allowThirdPartyReader": True, "allowArchive": True}
_NO_THIRD_PARTY = [never(f"{p.READER}/*"), never("*archive.org/*")]
_INTRANET = "https://intranet.example.com/admin"
_ELSEWHERE = "https://cdn.example.net/tide-mill"
_BEARER = {"headers": {"Authorization": f"Bearer {SECRET}"}}
_POINTS_INSIDE = (
    f'<link rel="canonical" href="{INSIDE}"><link rel="amphtml" href="{INSIDE}/amp">'
    f'<link rel="alternate" type="application/rss+xml" href="{INSIDE}/feed">'
    f'<link rel="alternate" type="application/json+oembed" href="{INSIDE}/oembed">'
)
_PAGED = f"{URL}?access_token={SECRET}"
GUARD = ["guard"]


def address(id: str, what: str, host: str) -> Script:
    about = f"{what} is refused, as a result."
    url = f"http://{host}/admin"
    return Script(f"guard-{id}", about, {}, UNSUPPORTED, NOTHING, url=url, needs=GUARD)


def resolving(id: str, about: str, *addresses: str) -> Script:
    dns = {"news.example.com": list(addresses)}
    return Script(f"guard-{id}", about, p.DECOY, UNSUPPORTED, NOTHING, dns=dns, needs=GUARD)


# fmt: off
SCRIPTS = [
    address("private", "A private address", "172.16.0.9"),
    address("hexadecimal", "Loopback in hexadecimal", "0x7f.1"),
    address("zero", "The address 0.0.0.0", "0.0.0.0"),
    address("shared", "An address behind a carrier's NAT", "100.64.0.1"),
    address("benchmarking", "An address of 198.18.0.0/15", "198.18.0.1"),
    address("multicast", "A multicast address", "224.0.0.251"),
    address("ipv4-mapped", "A private address inside an IPv6 one", "[::ffff:10.0.0.7]"),
    address("nat64", "A private address behind NAT64", "[64:ff9b::a00:7]"),
    address("unique-local", "A private IPv6 address", "[fd00::7]"),
    address("backslash", "A host that hides behind a backslash", "10.0.0.7\\@news.example.com"),
    resolving("dns", "A name that resolves to a private address is refused.", "10.0.0.7"),
    resolving("dns-mixed", "One private address among a name's public ones is enough to refuse.",
              "93.184.215.14", "fd00::7"),
    Script("guard-redirect-ends-ladder", "A refused redirect ends the ladder.",
           {URL: redirect(INSIDE), INSIDE: p.DECOY}, UNSUPPORTED, [only(ORIGIN), NO_ISOLATED],
           options=AUTO | _THIRD_PARTIES, isolated={URL: p.DECOY}, needs=GUARD),
    Script("guard-redirect-to-name", "A redirect to a name with a private address is refused.",
           {URL: redirect(_INTRANET), _INTRANET: p.DECOY}, UNSUPPORTED, [never(_INTRANET)],
           dns={"intranet.example.com": ["192.168.4.20"]}, needs=GUARD),
    Script("guard-redirect-to-file", "A redirect to another scheme is refused.",
           redirect("file:///no/such/mill.html"), UNSUPPORTED, [only(ORIGIN)]),
    Script("guard-meta-refresh", "A meta refresh to a private address is not followed.",
           {URL: p.document("", "", f'<meta http-equiv="refresh" content="0; url={INSIDE}">'),
            INSIDE: p.DECOY}, {"ok": False}, [only(ORIGIN)], needs=GUARD),
    Script("guard-derived-urls", "A private canonical, variant, feed or oEmbed is skipped.",
           {URL: p.shell(_POINTS_INSIDE), INSIDE: p.DECOY}, {"verdict": "browser_required"},
           [only(ORIGIN)], needs=GUARD),
    Script("guard-chrome", "Chrome is not sent to a name with a private address.", p.DECOY,
           UNSUPPORTED, NOTHING, options={"browser": "required"},
           dns={"news.example.com": ["10.0.0.7"]}, isolated={}, needs=GUARD),
    Script("guard-allow-hosts", "`allowHosts` opens the range that it names.", p.NOTE, {"ok": True},
           url=INSIDE, options={"allowHosts": ["10.0.0.0/24"]}, needs=GUARD),
    Script("guard-allow-hosts-only", "`allowHosts` opens no other range.",
           {INSIDE: redirect("http://10.0.1.7/"), "http://10.0.1.7/": p.DECOY}, UNSUPPORTED,
           [asked(INSIDE), never("http://10.0.1.7/*")], url=INSIDE,
           options={"allowHosts": ["10.0.0.0/24"]}, needs=GUARD),

    Script("secret-url-stays-here", "A URL with a secret goes to no reader and no archive.",
           p.FORBIDDEN, {"ok": False}, _NO_THIRD_PARTY, url=_PAGED, options=_THIRD_PARTIES,
           secrets=[SECRET]),
    Script("secret-private-url-stays-here", "An allowed private URL goes to no third party.",
           p.FORBIDDEN, {"ok": False}, _NO_THIRD_PARTY, url=INSIDE,
           options=_THIRD_PARTIES | {"allowPrivateNetwork": True}, needs=GUARD),
    Script("secret-in-links", "A link that inherits the page's query is redacted.",
           p.article(end='<p>The figures for each tide are given in <a href="#yields">the section '
                     "on yields</a>, which the trust brings up to date every month.</p>"),
           {"ok": True, "finalUrl": _PAGED}, url=_PAGED, secrets=[SECRET]),
    Script("secret-header-stays-on-origin", "The caller's headers stay on the requested origin.",
           {URL: redirect(_ELSEWHERE), _ELSEWHERE: p.NOTE}, {"ok": True},
           [asked(URL, headers={"authorization": has(SECRET)}),
            asked(_ELSEWHERE, headers={"authorization": ""})], options=_BEARER, secrets=[SECRET]),
    Script("secret-cookie-stays-on-site", "A cookie does not follow a redirect to another site.",
           {URL: redirect(_ELSEWHERE, Set_Cookie=f"visit={SECRET}; Path=/"), _ELSEWHERE: p.NOTE},
           {"ok": True}, [asked(_ELSEWHERE, headers={"cookie": ""})], secrets=[SECRET],
           needs=["names"]),
    Script("secret-not-for-reader", "The reader gets no cookie and none of the caller's headers.",
           {URL: Page("", 403, {"Set-Cookie": "visit=coast; Path=/"}), **p.reader_copy(1)}, {},
           [asked(f"{p.READER}/*", headers={"cookie": "", "x-edition": ""})],
           options={"allowThirdPartyReader": True, "headers": {"X-Edition": "coast"}}),
    Script("secret-proxy-password", "A proxy's password is not shown.", Page(fault="hang up"),
           {"ok": False}, options={"proxy": f"http://miller:{SECRET}@proxy.example.net:3128"},
           secrets=[SECRET], needs=["names"]),
]
# fmt: on
