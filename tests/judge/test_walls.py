"""Walls with no vendor's mark, served with 200."""

import pytest

from support.pages import CHALLENGE, FOOTER, LOGIN, NAVIGATION, PARAGRAPHS, PAYWALL, TITLE, page

LINKS = "".join(f'<li><a href="/s/{n}">A different story, number {n}</a></li>' for n in range(30))
PASSWORD = '<form><input name="u"><input type="password" name="p"><button>{}</button></form>'
ACCEPT = '<form method="post"><button>{}</button><button>{}</button></form>'

# reason, heading, then paragraphs or markup
WALLS = [
    ("challenge", "One more step", "Please confirm that you are a human to access this site."),
    ("challenge", "Hold on", "We need to make sure you’re not a robot. This takes a few seconds."),
    ("challenge", "Security check", "Tick the box below.", '<div class="h-captcha"></div>'),
    ("challenge", "Are you human?", "Solve the puzzle to carry on."),
    ("challenge", "Please wait", "Your browser is being verified. Do not close this window."),
    ("challenge", "Bot protection", "Complete the CAPTCHA to continue to the site."),
    ("challenge", "Kurz warten", "Bitte bestätigen Sie, dass Sie kein Roboter sind."),
    ("challenge", "Vérification", "Merci de confirmer que vous n’êtes pas un robot."),
    ("challenge", "Verificación", "Confirma que eres humano para continuar."),
    ("challenge", "Проверка", "Пожалуйста, подтвердите, что вы не робот."),
    ("challenge", "보안 확인", "계속하려면 로봇이 아님을 확인해 주세요."),
    ("challenge", "確認", "続行するには、あなたが人間であることを確認してください。"),
    ("challenge", "安全验证", "请完成下方验证后继续访问。"),
    ("challenge", "تحقق", "يرجى تأكيد أنك لست روبوتًا للمتابعة."),
    ("challenge", "Uthibitisho", "Thibitisha kuendelea.", '<div data-sitekey="k"></div>'),
    ("forbidden", "Access denied", "Your IP address has been blocked. Reference: 7f3a."),
    ("forbidden", "Sorry", "This content is not available in your region."),
    ("forbidden", "403 Forbidden", "nginx"),
    ("forbidden", "Request blocked", "Our firewall flagged this request as suspicious."),
    ("forbidden", "Zugriff verweigert", "Ihre Anfrage wurde aus Sicherheitsgründen blockiert."),
    ("forbidden", "Accès refusé", "Votre adresse IP a été bloquée."),
    ("forbidden", "접근이 차단되었습니다", "보안 정책에 의해 접근이 차단되었습니다."),
    ("forbidden", "访问被拒绝", "您的请求已被拦截，请联系网站管理员。"),
    ("rate_limited", "Slow down", "You have made too many requests. Try again in a minute."),
    ("login", "Members area", "You must be logged in to view this page."),
    ("login", "Welcome back", PASSWORD.format("Continue")),
    ("login", "Ingia", "Karibu tena.", PASSWORD.format("Ingia")),
    ("login", "로그인", "로그인이 필요한 서비스입니다.", PASSWORD.format("로그인")),
    ("login", "Sign in to Acme", '<a href="/sso">Continue with Google</a>'),
    ("login", "Anmeldung", "Bitte melden Sie sich an, um fortzufahren."),
    ("login", TITLE, PARAGRAPHS[0], "<div><p>Create a free account to continue reading.</p></div>"),
    ("paywall", TITLE, PARAGRAPHS[0], "<div>Subscribe to read the full story.</div>"),
    (
        "paywall",
        TITLE,
        PARAGRAPHS[0],
        "<aside>Subscribe for $1 a week. Already a subscriber?</aside>",
    ),
    ("paywall", TITLE, PARAGRAPHS[0][:120] + "…", '<div><a href="/join">Subscribe</a></div>'),
    ("paywall", TITLE, PARAGRAPHS[0], "<div>You’ve read all your free articles this month.</div>"),
    ("paywall", TITLE, PARAGRAPHS[0], '<div class="paywall">Jiunge ili kusoma zaidi</div>'),
    ("paywall", TITLE, *PARAGRAPHS, "<div><h2>This post is for paying subscribers only</h2></div>"),
    ("paywall", "Mühlen", PARAGRAPHS[0], "<div>Dieser Artikel ist nur für Abonnenten.</div>"),
    ("paywall", "Moulins", PARAGRAPHS[0], "<div>Cet article est réservé aux abonnés.</div>"),
    ("paywall", "Molinos", PARAGRAPHS[0], "<div>Suscríbete para seguir leyendo</div>"),
    ("paywall", "조력 방앗간", PARAGRAPHS[0], "<div>이 기사는 유료 회원 전용입니다.</div>"),
    ("paywall", "潮汐磨坊", PARAGRAPHS[0], "<div>订阅后继续阅读全文</div>"),
    (
        "consent",
        "Before you continue",
        "We use cookies and data to deliver our services and to show personalised ads.",
        ACCEPT.format("Accept all", "Reject all"),
    ),
    (
        "consent",
        "Your privacy matters",
        "We and our 842 partners store and access information on your device.",
        ACCEPT.format("I agree", "Manage options"),
    ),
    (
        "consent",
        "Willkommen",
        "Wir verwenden Cookies, um Inhalte und Werbung zu personalisieren.",
        ACCEPT.format("Alle akzeptieren", "Einstellungen"),
    ),
    ("not_found", "Oops!", "We couldn't find the page you were looking for."),
    ("not_found", "404", "Ukurasa haupatikani."),
    ("not_found", "Page not found", "Try the search box, or go back to the home page."),
    ("not_found", "Sorry", "This page doesn’t exist any more."),
    ("not_found", "Well, this is awkward", "The article you requested has been removed."),
    ("not_found", "Fehler", "Die angeforderte Seite konnte leider nicht gefunden werden."),
    ("not_found", "Page introuvable", "Vérifiez l’adresse."),
    ("not_found", "Lo sentimos", "La página que buscas no existe."),
    ("not_found", "페이지를 찾을 수 없습니다", "주소를 다시 확인해 주세요."),
    ("not_found", "お探しのページは見つかりませんでした", "URLをご確認ください。"),
    ("not_found", "Ошибка 404", "Такой страницы нет."),
    ("not_found", "Sayfa bulunamadı", "Ana sayfaya dönün."),
    ("parked", "example.com", "This domain may be for sale. Get a price in 24 hours."),
    ("parked", "example.com is for sale!", "Make an offer today."),
    ("parked", "It works!"),
    ("parked", "Account suspended", "Contact your hosting provider for more information."),
    ("server_error", "We’ll be back soon!", "We’re performing some maintenance at the moment."),
    ("server_error", "502 Bad Gateway"),
    ("not_found", "Acme", "<h2>Page not found</h2>"),
    ("paywall", TITLE, PARAGRAPHS[0], "<div><h3>Subscribe today</h3>Get full access.</div>"),
    ("parked", "example.com", "This domain is for sale: $2,395", *PARAGRAPHS),
    ("server_error", "Error establishing a database connection"),
    ("server_error", "Something went wrong", "Please try again later."),
    ("server_error", "서비스 점검 중", "더 나은 서비스를 위해 점검 중입니다."),
]


def body(heading, *parts):
    blocks = "".join(part if part.startswith("<") else f"<p>{part}</p>" for part in parts)
    return f"<h1>{heading}</h1>{blocks}"


@pytest.mark.parametrize("wall", WALLS, ids=lambda wall: f"{wall[0]}-{WALLS.index(wall)}")
def test_a_wall_is_known_bare_and_inside_a_sites_template(verdict, wall):
    reason, heading, *parts = wall
    bare = page(body(heading, *parts), heading)
    dressed = page(
        f"{NAVIGATION}<main>{body(heading, *parts)}</main><aside><ul>{LINKS}</ul></aside>{FOOTER}",
        "The Daily Example",
    )
    assert [verdict(html).reason for html in (bare, dressed)] == [reason, reason]
    assert verdict(bare).score == 0


@pytest.mark.parametrize("status", [200, 202, 403, 429, 503])
def test_a_challenge_is_one_under_any_status(verdict, status):
    found = verdict(CHALLENGE, status)
    assert (found.reason, found.waf) == ("challenge", "cloudflare_managed_challenge")


@pytest.mark.parametrize(
    ("markup", "reason", "waf"),
    [
        ("<script>var dd={'host':'geo.captcha-delivery.com'}</script>", "challenge", "datadome"),
        ("<script>window.gokuProps={}</script>", "challenge", "aws_waf"),
        ('<div id="px-captcha"></div>', "challenge", "perimeterx"),
        ('<script src="/_Incapsula_Resource?SWJIYLWA=1"></script>', "challenge", "incapsula"),
        ("<script>window.KPSDK={}</script>", "challenge", "kasada"),
        ('<div class="cf-turnstile" data-sitekey="k"></div>', "challenge", "cloudflare_turnstile"),
        (
            '<meta http-equiv="refresh" content="5; URL=/a?bm-verify=x">',
            "challenge",
            "akamai_bot_manager",
        ),
        ("<h1>Access Denied</h1>Reference&#32;&#35;18.1f.2", "forbidden", "akamai_bot_manager"),
        ('<script>window.park = "e30=";</script>', "parked", None),
    ],
)
def test_products_are_named(verdict, markup, reason, waf):
    found = verdict(page(markup, ""))
    assert (found.reason, found.waf) == (reason, waf)


def test_a_message_in_an_alert(verdict):
    assert (
        verdict('<script>alert("로그인이 필요합니다."); history.back()</script>').reason == "login"
    )


def test_a_refusal_that_wants_its_script_run(verdict):
    html = page('<p>Please enable JavaScript.</p><script src="/c.js"></script>', "")
    assert [verdict(html, status).reason for status in (403, 200)] == ["challenge", "script_shell"]


def test_a_vendors_header_is_enough(verdict):
    found = verdict("", 202, {"x-amzn-waf-action": "challenge"})
    assert (found.reason, found.waf) == ("challenge", "aws_waf")


def test_a_cdns_header_names_no_firewall(verdict):
    assert verdict("Forbidden", 403, {"server": "cloudflare"}).waf is None
    assert verdict("Not found", 404, {"server": "AkamaiGHost"}).waf is None


@pytest.mark.parametrize(
    ("status", "reason"),
    [
        (204, "empty"),
        (304, "http_error"),
        (400, "http_error"),
        (401, "login"),
        (402, "paywall"),
        (403, "forbidden"),
        (404, "not_found"),
        (410, "not_found"),
        (429, "rate_limited"),
        (451, "legal"),
        (500, "server_error"),
        (503, "server_error"),
        (999, "forbidden"),
    ],
)
def test_a_bare_status(verdict, status, reason):
    assert verdict("", status).reason == reason


def test_the_words_refine_a_403_but_not_a_404(verdict):
    assert verdict(LOGIN, 403).reason == "login"
    assert verdict(PAYWALL, 403).reason == "paywall"
    assert verdict(LOGIN, 404).reason == "not_found"


def test_a_declared_paywall_needs_the_text_to_be_short(verdict):
    head = '<script type="application/ld+json">{"isAccessibleForFree": "False"}</script>'
    assert verdict(page(body(TITLE, PARAGRAPHS[0]), head=head)).reason == "paywall"
    assert verdict(page(body(TITLE, *PARAGRAPHS), head=head)).reason == "ok"
    brief = [paragraph[:100] + "." for paragraph in PARAGRAPHS]
    assert verdict(page(body(TITLE, *brief), head=head)).reason == "ok"


def test_a_gate_after_a_long_free_part(verdict):
    text = [f"{paragraph} That was in {1700 + n}." for n in range(8) for paragraph in PARAGRAPHS]
    gate = "<div><h3>Subscribe to keep reading</h3></div>"
    assert verdict(page(f"<article>{body(TITLE, *text, gate)}</article>")).reason == "paywall"


@pytest.mark.parametrize(
    ("url", "html", "reason"),
    [
        ("https://example.com/login?next=/news", LOGIN, "login"),
        ("https://login.example.com/x", page("<form><input name=user></form>", "Acme"), "login"),
        (
            "https://consent.example.com/x",
            page(ACCEPT.format("Kubali", "Kataa"), "Acme"),
            "consent",
        ),
        ("https://example.com/giris?next=%2Fnews%2Fsome-story", page(body("Hesap")), "login"),
        ("https://example.com/tur?from=/news/some-story", page(body("Hesap")), "thin"),
        (
            "https://example.com/gate?return_to=https://example.com/news/some-story",
            page(
                "<p>We use cookies to improve your experience of this site.<button>Accept</button>"
            ),
            "consent",
        ),
        (
            "https://example.com/securelogin.php",
            page(f"<h1>Hesap</h1><input type=password>{'<p>'.join(PARAGRAPHS * 8)}"),
            "login",
        ),
        ("https://example.com/", page(body("Acme", *PARAGRAPHS)), "not_found"),
        (
            "https://example.com/?next=/news/some-story",
            page(body("Acme", *PARAGRAPHS)),
            "not_found",
        ),
        ("https://example.com/en/", page(body("Acme", *PARAGRAPHS)), "not_found"),
        ("https://example.com/?p=12", page(body(TITLE, *PARAGRAPHS)), "ok"),
        ("https://example.org/", page(body("Acme", *PARAGRAPHS)), "ok"),
        ("https://example.com/docs/auth/", page(body(TITLE, *PARAGRAPHS)), "ok"),
    ],
    ids=lambda value: value[:40],
)
def test_where_a_redirect_lands(verdict, url, html, reason):
    assert verdict(html, url=url).reason == reason


@pytest.mark.parametrize(
    ("path", "reason"),
    [("/pricing", "uncertain"), ("/index.php", "ok"), ("/de/", "ok"), ("/logout", "ok")],
)
def test_a_short_name_that_leads_home_may_be_lost(verdict, path, reason):
    home = "https://example.com"
    found = verdict(page(body("Acme", *PARAGRAPHS)), asked=home + path, url=f"{home}/")
    assert found.reason == reason
    assert found.complete == (reason == "uncertain")  # Chrome would land there too.
