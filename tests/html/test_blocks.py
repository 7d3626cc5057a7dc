import pytest

from arpent.core.responses import Hop, Response
from arpent.html.blocks import asks_login, block_in
from arpent.html.soft_404 import says_not_found

URL = "https://d.acme.test/docs/"
PROSE = "Each key opens one lock. " * 40
FORM = '<form><input name="user"><input type="password"></form>'


def response(status, body="", headers=(), moved_to=None):
    hops = (Hop(URL, 302),) if moved_to else ()
    return Response(URL, moved_to or URL, status, {"content-type": "text/html", **dict(headers)}, body.encode(), hops)


@pytest.mark.parametrize(
    ("status", "body", "headers", "found"),
    [
        (200, PROSE, {"cf-mitigated": "challenge"}, "challenge Cloudflare"),
        (202, "", {"x-amzn-waf-action": "challenge"}, "challenge AWS WAF"),
        (405, "", {"x-amzn-waf-action": "captcha"}, "challenge AWS WAF"),
        (429, "", {"x-vercel-mitigated": "challenge"}, "challenge Vercel"),
        (403, "", {"x-vercel-mitigated": "deny"}, "denial Vercel"),
        (403, "", {"x-dd-b": "2"}, "challenge DataDome"),
        (200, "", {"cdn-challenge": "true"}, "challenge Bunny Shield"),
        (503, "<title>Just a moment...</title>", {}, "challenge Cloudflare"),
        (403, f'<span class="cf-error-code">1020</span>{PROSE}', {}, "denial Cloudflare"),
        (429, '<span class="cf-error-code">1015</span>', {}, "rate_limit Cloudflare"),
        (403, "error code: 1010", {"content-type": "text/plain"}, "denial Cloudflare"),
        (403, "The request could not be satisfied", {"x-cache": "Error from cloudfront"}, "denial CloudFront"),
        (403, "Access Denied Reference&#32;&#35;18&#46;a1&#46;17&#46;b2", {}, "denial Akamai"),
        (200, '<div id="sec-if-cpt-container"></div>', {}, "challenge Akamai"),
        (403, '<script src="https://ct.captcha-delivery.com/c.js"></script>', {}, "challenge DataDome"),
        (200, '<script src="/_Incapsula_Resource?a=1"></script>', {}, "challenge Imperva"),
        (200, "<iframe>Incapsula incident ID: 1-2</iframe>", {}, "denial Imperva"),
        (403, "<div id=px-captcha></div>", {}, "challenge PerimeterX"),
        (200, f"<script id=anubis_challenge>{{}}</script><p>{PROSE}", {}, "challenge Anubis"),
        (202, "", {"sg-captcha": "challenge"}, "challenge SiteGround"),
        (200, "The requested URL was rejected. Your support ID is: 4", {}, "denial F5"),
        (200, "<title>Sucuri WebSite Firewall - Access Denied</title>", {}, "denial Sucuri"),
        (200, "<h1>Please verify you are a human</h1><form></form>", {}, "challenge"),
        (503, "<title>Checking your browser…</title>", {}, "challenge"),
        (200, "<title>Accès refusé | Acme</title>Incident 41", {}, "denial"),
        (200, "<title>429 Too Many Requests</title>", {}, "rate_limit"),
        (403, "<title>403 Forbidden</title>", {}, "forbidden"),
        (999, "", {}, "forbidden"),
        (429, "Slow down", {}, "rate_limit"),
        (403, "<Error><Code>AccessDenied</Code></Error>", {"x-cache": "Error from cloudfront"}, "forbidden"),
    ],
)
def test_a_block_is_named(status, body, headers, found):
    block = block_in(response(status, body, headers))
    assert f"{block.kind} {block.vendor}".strip() == found


@pytest.mark.parametrize(
    ("status", "body", "headers"),
    [
        (200, "<p>Hi", {"cf-ray": "1", "x-datadome": "protected", "x-iinfo": "1", "set-cookie": "_abck=1"}),
        (200, f"<title>Just a moment...</title><p>_cf_chl_opt, Incapsula incident ID. {PROSE}", {}),
        (200, "<p>Allow <code>captcha-delivery.com</code>.<pre><code>_cf_chl_opt</code></pre>", {}),
        (200, '<title>Docs</title><div id=app></div><script src="/_Incapsula_Resource?a=1"></script>', {}),
        (200, "<p>captcha-delivery.com " + "鍵は一つの錠を開けます。" * 40, {}),
        (200, "_cf_chl_opt", {"content-type": "text/markdown"}),
        (502, "The request could not be satisfied", {"x-cache": "Error from cloudfront"}),
        (530, '<span class="cf-error-code">1016</span>', {}),
        (404, "Not found", {}),
    ],
)
def test_a_firewalls_presence_or_an_outage_is_no_block(status, body, headers):
    assert block_in(response(status, body, headers)) is None


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (response(401), True),
        (response(200, f"<h1>Private</h1>{FORM}"), True),
        (response(200, "<div id=app></div>", moved_to="https://d.acme.test/users/sign_in"), True),
        (response(200, PROSE, moved_to="https://acme.okta.com/app?SAMLRequest=a"), True),
        (response(0, moved_to="https://id.acme.test/"), True),
        (response(200, f"<h1>Single sign-on</h1>{PROSE}", moved_to="https://d.acme.test/docs/sso"), False),
        (response(200, f"<h1>Logging in</h1>{PROSE}{FORM}"), False),
        (response(200, f"<header><nav>{FORM}</nav></header><h1>How can we help?</h1>"), False),
        (response(200, '<pre>&lt;input type="password"&gt;</pre>'), False),
        (response(200, "<h1>Authors</h1>", moved_to="https://d.acme.test/authors"), False),
        (response(403, "Forbidden"), False),
    ],
)
def test_a_login_is_told_from_a_page_that_has_one(answer, expected):
    assert asks_login(answer) is expected


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("Page Not Found | Acme", "Try the search.", True),
        ("Acme", "# Page Not Found\n\nTry the search.", True),
        ("404 - Acme", "", True),
        ("Acme docs", "Sorry, we couldn’t find that page.", True),
        ("Oops! Page not found", f"The page you are looking for has moved. {PROSE}", True),
        ("Erreur 404 : page introuvable", "Retour à l'accueil", True),
        ("Seite nicht gefunden", "", True),
        ("Página no encontrada", "", True),
        ("ページが見つかりません", "", True),
        ("404 Not Found", "The API returns this status code when a key does not exist.", False),
        ("Page not found", PROSE, False),
        ("Fixing 404 errors", "Check the address.", False),
        ("Module not found", "Install it again.", False),
        ("Error", "Something to read.", False),
        ("", "", False),
    ],
)
def test_a_missing_page_is_told_from_a_page_about_missing_pages(title, text, expected):
    assert says_not_found(title, text) is expected


@pytest.mark.parametrize("heading", ["Access denied", "Too many requests", "Sign in", "Security check"])
@pytest.mark.parametrize(
    "rest",
    [
        f"<p>{PROSE}<a href=/>Home</a>",
        "<nav><a href=/>Home</a></nav><p>Wait a minute.",
        "<pre>retry()</pre><a href=/>Home</a>",
        "<p>The API returns this when a key is spent. <a href=/>Home</a>",
    ],
)
def test_a_manuals_page_may_have_a_notices_heading(heading, rest):
    page = response(200, f"<title>{heading}</title><h1>{heading}</h1>{rest}")
    assert (block_in(page), asks_login(page)) == (None, False)


def test_a_login_needs_no_password():
    assert asks_login(response(200, "<h1>Sign in to read the manual</h1><a href=/sso>Continue with SSO</a>"))
    assert asks_login(response(200, "<title>Connexion</title><form><input type=email></form>"))
