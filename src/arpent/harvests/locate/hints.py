"""What an address or the text of a link says about documentation being there."""

import re
import unicodedata
from enum import IntEnum
from urllib.parse import unquote

from arpent.core.urls import host_of, is_address, path_of, registrable_domain


class DocsLikelihood(IntEnum):
    NONE = 0
    WEAK = 1  # as often a contact form, an API's endpoint or a page of marketing
    STRONG = 2


# In the order of their yield on 642 SaaS vendors; the first nine reach about 70% of their roots.
PROBES = (
    *("docs.", "/docs", "developer.", "developers.", "help.", "api.", "support.", "dev.", "apidocs.", "doc."),
    *("/developers", "/documentation", "/doc", "/api", "/guide", "documentation.", "learn.", "api-docs.", "/help"),
    *("wiki.", "kb.", "/kb"),
)

_STRONG_NAME = re.compile(
    r"(?:api|dev|tech|user|product)?[-_]?docs?|do[ck]umenta(?:tions?|cion|zione|cao)|(?:user|api)?[-_]?manuals?|manuel"
    r"|handbuch|kb|knowledge[-_]?(?:base|center|centre)|help[-_]?(?:center|centre)|(?:user|admin)[-_]?guide|webhelp"
    r"|api[-_]?(?:reference|documentation)|centre[-_]?d?[-_]?aide|base[-_]de[-_]connaissances?"
)
_WEAK_NAME = re.compile(
    r"dev|developers?|developpeurs?|help|support|aide|assistance|hilfe|ayuda|api|guides?|reference|learn|wiki|knowledge"
    r"|handbook|tutorials?|hc"
)
_ELSEWHERE_NAME = re.compile(
    r"blogs?|news|forums?|community|communaute|discuss|discourse|status|careers?|jobs|shop|store|app|login|signup"
    r"|feedback|ideas|academy|legal|press|git|gitlab"
)
# A manual may have a chapter of such a name, so its pages are looked at before they are left out.
COMPANY_PAGES = (
    r"pricing|prices|plans|tarifs?|about(?:-us)?|a-propos|company|team|contact(?:-us)?|customers|case-studies|partners"
    r"|jobs|news|press|events|webinars|community|showcase|status|legal|privacy(?:-policy)?|terms(?:-of-\w+)?|imprint"
    r"|mentions-legales|log-?in|sign-?(?:in|up)|register|demo|cart"
)
_COMPANY_PAGE = re.compile(rf"/(?:{COMPANY_PAGES})(?:/|\.html?$|$)", re.IGNORECASE)
_PLATFORMS = re.compile(
    r"(?:twitter|x|facebook|linkedin|youtube|instagram|tiktok|discord|slack|reddit|medium|stackoverflow|github|gitlab"
    r"|google|apple|npmjs|calendly|typeform|wikipedia|mozilla)\.\w+|youtu\.be|t\.me"
)

_STRONG_LABEL = re.compile(
    r"\b(?:docs?|do[ck]umenta(?:tions?|cion|zione|cao)|manuals?|manuels?|handbuch|knowledge ?(?:base|cent(?:er|re))"
    r"|(?:help|support) ?(?:cent(?:er|re)|portal|articles|desk)|(?:api|sdk|cli) (?:references?|guides?)"
    r"|references? api|(?:user|admin|administrator|developer)s? (?:s )?(?:guides?|hub|portal|cent(?:er|re))"
    r"|centre d (?:aide|assistance)"
    r"|base de connaissances?|guides? (?:de l |d )?utilisat(?:eur|ion)|mode d emploi|aide en ligne|online help"
    r"|(?:portail|espace) developpeurs?|hilfe ?center|wissensdatenbank|centro de (?:ayuda|ajuda)"
    r"|notices? d (?:utilisation|emploi)|do[ck]umenta(?:cja|ce|tie|tia)|dokumentasyon|handleiding(?:en)?|kennisbank"
    r"|anleitung(?:en)?|manual[ei]|документация|документація|ドキュメント|ドキュメンテーション|マニュアル|ヘルプセンター"
    r"|\w{0,4}(?:文档|文檔|手册|手冊)(?:中心)?|[帮幫]助中心|문서|도움말)\b"
)
_WEAK_LABEL = re.compile(
    r"\b(?:developers?|developpeurs?|entwickler|desarrolladores|help|support|aide|assistance|hilfe|ayuda|apis?|sdks?"
    r"|guides?|reference|wiki|tutorials?|tutoriels?|quick ?start|getting started|handbook"
    r"|how tos?|ajuda|aiuto|hulp|pomoc|справка|ヘルプ|[帮幫]助)\b"
)
_EDIT_LABEL = re.compile(
    r"(?:edit|improve|modifier|editer) (?:this|the|on|cette|la|sur)\b|(?:view|show) (?:page )?source"
)
_INVITATION = re.compile(r"learn|get started|start building")
_FILLER = re.compile(
    r"\b(?:read|view|see|visit|browse|explore|open|go|get|check|out|to|the|our|for|all|full|and|product|technical"
    r"|online|official|rest|user|new|tab|opens|in|a|window|lire|voir|consulte[rz]|accede[rz]|la|le|les|l|notre|nos|et"
    r"|technique|pour|au|de|du|d|utilisateurs?|utilisation|en ligne|zur|die|res?sources|cent(?:er|re)|hub|portal"
    r"|portail|site|build|with|faqs?|foire aux questions|need|besoin|more|here|latest|completes?|v\d+)\b"
)


def rate_host(host: str) -> DocsLikelihood:
    return max(map(rate_name, _subdomains(host)), default=DocsLikelihood.NONE)


def rate_name(name: str) -> DocsLikelihood:
    """Rates one label of a host, or one segment of a path."""
    name = re.sub(r"\.(?:html?|php|aspx?)$", "", _folded(unquote(name)))
    if _STRONG_NAME.fullmatch(name) or name.endswith(("-docs", "_docs")):
        return DocsLikelihood.STRONG
    return DocsLikelihood.WEAK if _WEAK_NAME.fullmatch(name) else DocsLikelihood.NONE


def rate_address(url: str) -> DocsLikelihood:
    if is_elsewhere(url):
        return DocsLikelihood.NONE
    return max(rate_host(host_of(url)), *map(rate_name, path_of(url).split("/")[1:4]))


def is_elsewhere(url: str) -> bool:
    """Whether the address is that of a blog, a forum, a status page or the product itself."""
    names = [*_subdomains(host_of(url))[:1], *path_of(url).lower().split("/")[1:2]]
    named = any(_ELSEWHERE_NAME.fullmatch(name) for name in names)
    return named and not any(rate_name(name) == DocsLikelihood.STRONG for name in names)


def is_company_page(url: str) -> bool:
    """Whether the address is named like a company's prices, its terms or its news."""
    return _COMPANY_PAGE.match(path_of(url)) is not None


def is_platform(url: str) -> bool:
    """Whether the address is on a social network, a forge or a store, where a vendor has only an account."""
    return _PLATFORMS.fullmatch(registrable_domain(host_of(url))) is not None


def names_vendor(text: str, label: str) -> bool:
    words = re.findall(r"[^\W_]+", _folded(unquote(text)))
    joined = label.replace("-", "")
    return bool(joined) and (joined in "".join(words) if len(joined) > 4 else joined in words)


def rate_link(url: str, text: str, label: str, *, is_own: bool) -> DocsLikelihood:
    """Rates a link. On another's domain, "Stripe's documentation" is no sign, and a bare "Documentation" is."""
    words = " ".join(re.findall(r"[^\W_]+", _folded(text[:200])))
    strong, weak = _STRONG_LABEL.search(words), _WEAK_LABEL.search(words)
    rest = _FILLER.sub("", _WEAK_LABEL.sub("", _STRONG_LABEL.sub("", words))).strip()
    is_brief = words.count(" ") < 4 or not rest
    said = DocsLikelihood.STRONG if strong and words.count(" ") < 12 else DocsLikelihood(bool(weak) and is_brief)
    if _EDIT_LABEL.match(words) or (not is_own and is_platform(url)):
        return DocsLikelihood.NONE
    if is_elsewhere(url):
        return said if said == DocsLikelihood.STRONG and words.count(" ") < 3 else DocsLikelihood.NONE
    if is_own or names_vendor(url, label):
        return max(said, rate_address(url))
    if rate_address(url) == DocsLikelihood.STRONG and _INVITATION.fullmatch(words):
        return DocsLikelihood.WEAK
    return said if not rest or names_vendor(rest, label) else DocsLikelihood.NONE


def _subdomains(host: str) -> list[str]:
    return [] if is_address(host) else host.removesuffix(registrable_domain(host)).split(".")[:-1]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower())))
