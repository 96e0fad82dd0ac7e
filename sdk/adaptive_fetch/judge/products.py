"""Wall products and their signatures. A new product, or a new mark of one, is one row here.

Every mark is a lower-case substring. The first row that matches wins.
"""

from typing import NamedTuple


class Product(NamedTuple):
    id: str
    reason: str
    # Proof, found on no ordinary page:
    headers: tuple[str, ...] = ()  # "name: start of the value"
    markup: tuple[str, ...] = ()  # In a script, an id, or the address of a frame, form or refresh.
    # In the visible text. An article may quote it, so it proves a wall only on a tiny page.
    text: tuple[str, ...] = ()
    # Headers or markup that ordinary pages of a protected site have too. They name the product
    # of a wall that was recognised otherwise, or of a page with nothing else on it.
    hints: tuple[str, ...] = ()
    widget: bool = False  # A CAPTCHA that any form may embed.
    firewall: bool = True  # Whether the id is reported as `wafDetected`.


PRODUCTS = (
    Product(
        "cloudflare_managed_challenge",
        "challenge",
        headers=("cf-mitigated: challenge",),
        markup=("_cf_chl_opt", "__cf_chl_", "cf-browser-verification", "/orchestrate/chl_page"),
        hints=("cf-challenge", "cf-please-wait"),
    ),
    Product(
        "cloudflare_turnstile",
        "challenge",
        hints=("cloudflare.com/turnstile", "cf-turnstile"),
        widget=True,
    ),
    Product(
        "cloudflare_waf",
        "forbidden",
        text=("cloudflare ray id", "error code: 10"),
        hints=("cf-error-details",),
    ),
    Product(
        "aws_waf",
        "challenge",
        headers=("x-amzn-waf-action: challenge", "x-amzn-waf-action: captcha"),
        markup=("gokuprops",),
        hints=("awswaf",),
    ),
    Product("cloudfront", "forbidden", text=("request blocked. we can't connect",)),
    Product(
        "akamai_bot_manager",
        "challenge",
        markup=("bm-verify", "sec-if-cpt-container", "sec-cpt-if", "/_sec/cp_challenge/"),
    ),
    Product(
        "akamai_bot_manager",
        "forbidden",
        text=("reference #18.", "errors.edgesuite.net/18.", "reference number: 18."),
        hints=("server: akamaighost",),
    ),
    Product(
        "datadome",
        "challenge",
        markup=("captcha-delivery.com",),
        hints=("x-dd-b: ", "x-datadome: ", "server: datadome"),
    ),
    Product(
        "perimeterx",
        "challenge",
        markup=("captcha.px-cdn.net", "captcha.px-cloud.net"),
        hints=("px-captcha", "_pxappid"),
    ),
    Product(
        "incapsula",
        "forbidden",
        markup=("_incapsula_resource?cwudnsai",),
        text=("incapsula incident id",),
    ),
    Product(
        "incapsula",
        "challenge",
        markup=("distil_r_captcha", "distilidentificationblock", "reeseskipexpirationcheck"),
        hints=("_incapsula_resource", "x-iinfo: "),
    ),
    Product("kasada", "challenge", hints=("kpsdk", "x-kpsdk-ct: ", "x-kpsdk-r: ")),
    Product("f5", "challenge", hints=("bobcmn", "/tspd/")),
    Product("f5", "forbidden", text=("the requested url was rejected",)),
    Product("sucuri", "challenge", markup=("sucuri_cloudproxy_js",)),
    Product(
        "sucuri", "forbidden", headers=("x-sucuri-block: ",), text=("sucuri website firewall",)
    ),
    Product(
        "vercel",
        "challenge",
        headers=("x-vercel-mitigated: challenge", "x-vercel-challenge-token: "),
        text=("vercel security checkpoint",),
    ),
    Product("vercel", "forbidden", headers=("x-vercel-mitigated: deny",)),
    Product("anubis", "challenge", markup=("anubis_challenge", "/.within.website/x/cmd/anubis")),
    Product("go_away", "challenge", markup=("/cmd/go-away/", "__goaway_challenge")),
    Product(
        "ddos_guard",
        "challenge",
        markup=("/ddos-guard/js-challenge", "ddg-captcha"),
        hints=("check.ddos-guard.net", "server: ddos-guard"),
    ),
    Product("fastly", "challenge", hints=("/_fs-ch-",)),
    Product("siteground", "challenge", headers=("sg-captcha: ",), markup=("/sgcaptcha/",)),
    Product("qrator", "challenge", hints=("/__qrator/", "server: qrator")),
    Product("radware", "challenge", markup=("captcha.perfdrive.com",), hints=("perfdrive.com",)),
    Product("reblaze", "challenge", markup=("window.rbzns",)),
    Product("imunify360", "challenge", markup=("wsidchk",), hints=("server: imunify360",)),
    Product("aliyun_waf", "challenge", markup=("aliyun_waf_", "acw_sc__v2", "_____tmd_____")),
    Product("jiasule", "challenge", hints=("__jsl_clearance",)),
    Product("safeline", "challenge", hints=("/.safeline/",)),
    Product("bunny_shield", "challenge", markup=("/.bunny-shield/",)),
    Product("testcookie", "challenge", markup=("slowaes.decrypt",)),
    Product("yandex_smartcaptcha", "challenge", markup=("/checkcaptcha?",)),
    Product("amazon_captcha", "challenge", markup=("/errors/validatecaptcha",)),
    Product("azure_front_door", "forbidden", hints=("x-azure-ref: ",)),
    Product("wordfence", "forbidden", text=("generated by wordfence",)),
    Product("modsecurity", "forbidden", text=("generated by mod_security",)),
    Product(
        "recaptcha",
        "challenge",
        hints=("g-recaptcha", "/recaptcha/api", "/recaptcha/enterprise"),
        widget=True,
    ),
    Product("hcaptcha", "challenge", hints=("hcaptcha.com", "h-captcha"), widget=True),
    Product("geetest", "challenge", hints=("geetest",), widget=True),
    Product("arkose", "challenge", hints=("arkoselabs", "funcaptcha"), widget=True),
    Product(
        "domain_parking",
        "parked",
        headers=("x-adblock-key: ",),
        markup=(
            "data-adblockkey",
            "window.park ",
            "sedoparking",
            "parkingcrew",
            "/parking-lander",
            'href="/lander"',
        ),
        firewall=False,
    ),
    Product("authwall", "login", markup=('"/authwall?',), firewall=False),
)
