"""Whether a response is a firewall's refusal or a request to sign in, and so says nothing of what the site holds."""

import re
from dataclasses import dataclass
from enum import StrEnum
from html import unescape
from itertools import islice

from turbohtml import Element

from arpent.core.responses import Response
from arpent.core.urls import host_of, path_of
from arpent.html.elements import parse, spaced_text
from arpent.html.nesting import within_depth
from arpent.html.notices import Notice, notice_in

# Security vendors' manuals quote every marker below, so a page with more words than this is believed.
LITTLE_TEXT = 120
NO_TEXT = 30
LINKS_ON_A_LOGIN_PAGE = 15


class BlockKind(StrEnum):
    CHALLENGE = "challenge"  # a browser may pass it
    DENIAL = "denial"
    RATE_LIMIT = "rate_limit"
    FORBIDDEN = "forbidden"  # a 403 with no firewall's mark, which is also how some stores say "no such file"


@dataclass(frozen=True, slots=True)
class Block:
    kind: BlockKind
    vendor: str = ""


@dataclass(frozen=True, slots=True)
class _Marker:
    vendor: str
    kind: BlockKind
    hint: bytes  # looked for in the raw body, so that an ordinary page is never parsed
    pattern: str = ""  # what the page must then hold outside its code samples, when the hint is not enough
    words: int = LITTLE_TEXT


_CHALLENGE, _DENIAL = BlockKind.CHALLENGE, BlockKind.DENIAL
_HEADERS = (
    ("cf-mitigated", ("challenge",), Block(_CHALLENGE, "Cloudflare")),
    ("x-amzn-waf-action", ("challenge", "captcha"), Block(_CHALLENGE, "AWS WAF")),
    ("x-vercel-mitigated", ("challenge",), Block(_CHALLENGE, "Vercel")),
    ("x-vercel-mitigated", ("deny",), Block(_DENIAL, "Vercel")),
    ("x-dd-b", ("1", "2"), Block(_CHALLENGE, "DataDome")),
    ("cdn-challenge", ("true",), Block(_CHALLENGE, "Bunny Shield")),
    ("sg-captcha", ("challenge",), Block(_CHALLENGE, "SiteGround")),
)
_MAX_BLOCK_PAGE_LINKS = 60  # no block page has as many, and counting them is twenty times quicker than the markers
_LINK_END = re.compile(b"</a>")
_FIREWALL_CODES = r"10(?:0[5-9]|1[02]|20)\b"
_MARKERS = (
    _Marker("Cloudflare", _CHALLENGE, b"_cf_chl_opt"),
    _Marker("Cloudflare", _CHALLENGE, b"Just a moment", r"<title>\s*Just a moment(?:\.\.\.|…)?\s*<"),
    _Marker("Cloudflare", BlockKind.RATE_LIMIT, b"cf-error-code", r"cf-error-code[^<>]{0,80}>\s*1015"),
    _Marker("Cloudflare", _DENIAL, b"cf-error-code", rf"cf-error-code[^<>]{{0,80}}>\s*{_FIREWALL_CODES}"),
    _Marker("Cloudflare", _DENIAL, b"error code: 10", rf"<body>error code: {_FIREWALL_CODES}"),
    _Marker("Cloudflare", _DENIAL, b"Attention Required!", r"<title>\s*Attention Required!"),
    _Marker("AWS WAF", _CHALLENGE, b"gokuProps", r"awswaf\.com", NO_TEXT * 2),
    _Marker("Vercel", _CHALLENGE, b"Security Checkpoint", r"Vercel Security Checkpoint|<title>Security Checkpoint<"),
    _Marker("Akamai", _CHALLENGE, b"sec-if-cpt-container"),
    _Marker("Akamai", _CHALLENGE, b"/_sec/cp_challenge/"),
    _Marker("Akamai", _DENIAL, b"Access Denied", r"Reference\s#\d+\.[0-9a-f]+\.\d+\.[0-9a-f]+|errors\.edgesuite\.net"),
    _Marker("DataDome", _CHALLENGE, b"captcha-delivery.com"),
    _Marker("Imperva", _DENIAL, b"Incapsula incident ID"),
    # Imperva adds this script to the pages that it lets through, too. Its own page has no title.
    _Marker(
        "Imperva", _CHALLENGE, b"_Incapsula_Resource", r"(?s)\A(?!.*<title>[^<])|<iframe[^<>]*_Incapsula_", NO_TEXT
    ),
    _Marker("Imperva", _CHALLENGE, b"Pardon Our Interruption"),
    _Marker("PerimeterX", _CHALLENGE, b"px-captcha", 'id="px-captcha"'),
    _Marker("PerimeterX", _CHALLENGE, b"captcha.px-cdn.net"),
    _Marker("F5", _DENIAL, b"Your support ID is", "The requested URL was rejected", NO_TEXT * 2),
    _Marker("Sucuri", _DENIAL, b"Sucuri WebSite Firewall", r"<title>\s*Sucuri WebSite Firewall - Access Denied"),
    _Marker("Sucuri", _CHALLENGE, b"sucuri_cloudproxy_js", words=NO_TEXT),
    # Anubis explains itself at length, and no manual quotes it with a real script element.
    _Marker("Anubis", _CHALLENGE, b"anubis_challenge", r'<script[^<>]*id="anubis_challenge"', LITTLE_TEXT * 4),
    _Marker("Anubis", _CHALLENGE, b"/.within.website/x/cmd/anubis/"),
)
_NOTICES = {Notice.CHALLENGE: _CHALLENGE, Notice.DENIAL: _DENIAL, Notice.RATE_LIMIT: BlockKind.RATE_LIMIT}
_FORBIDDING = (403, 418, 444, 999)  # the last three are kept for robots
_REFUSALS = (401, 405, 429, 503, *_FORBIDDING)
_BLOCK_PAGE_BYTES = 1_000_000

_LOGIN_PATH = re.compile(
    r"/(?:log[-_]?[io]n|sign[-_]?[io]n|sso|saml2?|oauth2?|authorize|auth|authenticate|unauthenticated|connexion"
    r"|anmelden|sessions?/new|wp-login|servicelogin|cdn-cgi/access)(?:[/.;]|$)",
    re.IGNORECASE,
)
_LOGIN_HOST = re.compile(
    r"^(?:login|signin|sso|auth|id|idp|identity|accounts?)\.|\.(?:okta|auth0|onelogin|cloudflareaccess|b2clogin)\.com$"
)
_RETURN_PARAMETER = re.compile(
    r"[?&](?:next|continue|redirect\w*|return\w*|callback\w*|\w*destination|SAMLRequest|client_id)=", re.IGNORECASE
)
_PASSWORD_FIELD = re.compile(rb"""type\s*=\s*["']?password""")
_SURROUNDINGS = "header, nav, aside, footer, dialog, [role=banner], [role=dialog], [hidden], #header, .header, .navbar"
_SURROUNDINGS += ", .modal, .dropdown-menu, .sidebar, #sidebar"


def block_in(response: Response) -> Block | None:
    for name, values, block in _HEADERS:
        if response.headers.get(name, "").partition("\n")[0].strip().lower() in values:
            return block
    if marked := _marked_block(response):
        return marked
    if response.status == 429:
        return Block(BlockKind.RATE_LIMIT)
    notice = notice_in(response) if response.status != 401 else None
    # "Forbidden" is the wording of every 403, and tells no more than its status.
    if notice in _NOTICES and not (notice is Notice.DENIAL and response.status in _FORBIDDING):
        return Block(_NOTICES[notice])
    if response.status not in _FORBIDDING:
        return None
    # CloudFront also marks the errors that it only passes on, but with the origin's own body.
    if (
        "cloudfront" in response.headers.get("x-cache", "").lower()
        and b"request could not be satisfied" in response.body
    ):
        return Block(_DENIAL, "CloudFront")
    return Block(BlockKind.FORBIDDEN)


def asks_login(response: Response) -> bool:
    """Says whether a response is a 401, a redirect to a sign-in page, or nothing but a way to sign in."""
    if response.status == 401 or (response.ok and notice_in(response) is Notice.LOGIN):
        return True
    sent_to_login = (
        bool(response.redirects) and _is_login_address(response.final_url) and not _is_login_address(response.url)
    )
    if sent_to_login and _RETURN_PARAMETER.search(response.final_url):
        return True
    body = response.body if response.is_html else b""
    if not sent_to_login and not (b"password" in (body := body.lower()) and _PASSWORD_FIELD.search(body)):
        return False
    tree = parse(within_depth(response.text()) if body else "")
    has_samples = tree.select_one("pre") is not None
    has_password = tree.select_one('input[type="password" i]') is not None
    tree.remove(f"body :is({_SURROUNDINGS})")
    words = _words(tree)
    if sent_to_login:
        # A manual may move its page about signing in, and that page has text.
        return not has_samples and (has_password or words < NO_TEXT or _moved_to_login_host(response, words))
    is_bare = words < LITTLE_TEXT and len(tree.select("a[href]")) <= LINKS_ON_A_LOGIN_PAGE and not has_samples
    return is_bare and response.status != 404 and tree.select_one('input[type="password" i]') is not None


def _is_login_address(url: str) -> bool:
    return bool(_LOGIN_PATH.search(path_of(url)) or _LOGIN_HOST.search(host_of(url)))


def _moved_to_login_host(response: Response, words: int) -> bool:
    return words < LITTLE_TEXT and host_of(response.final_url) != host_of(response.url)


def _marked_block(response: Response) -> Block | None:
    is_refusal = response.status in _REFUSALS
    if len(response.body) > _BLOCK_PAGE_BYTES or not (is_refusal or response.is_html):
        return None
    if not is_refusal and _has_many_links(response.body):
        return None
    markers = [marker for marker in _MARKERS if marker.hint in response.body]
    if not markers:
        return None
    tree = parse(within_depth(response.text()))
    markup = unescape((tree.parent or tree).remove("pre, code").html)  # a mark may be in a comment before <html>
    words = 0 if is_refusal else _words(tree)
    for marker in markers:
        if words <= marker.words and re.search(marker.pattern or re.escape(marker.hint.decode()), markup):
            return Block(marker.kind, marker.vendor)
    return None


def _has_many_links(body: bytes) -> bool:
    return next(islice(_LINK_END.finditer(body), _MAX_BLOCK_PAGE_LINKS, None), None) is not None


def _words(tree: Element) -> int:
    """Counts the body's words, and removes its scripts. Chinese and Japanese have about two characters a word."""
    text = spaced_text(tree.remove("script, style").find("body"))
    return len(text.split()) + len(re.findall("[\u3040-\u9fff]", text)) // 2
