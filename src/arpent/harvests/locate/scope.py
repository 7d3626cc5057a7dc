"""Which addresses belong to one root's documentation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from arpent.core.urls import on_origin, origin_of, path_of, site_key, without_tracking
from arpent.harvests.locate.languages import Languages, split_locale
from arpent.harvests.locate.versions import Versions
from arpent.harvests.platforms.registry import Platform, twin_key

_FILE = re.compile(
    r"\.(?:pdf|epub|mobi|zip|tar|t?gz|bz2|xz|7z|rar|whl|jar|deb|rpm|dmg|exe|msi|apk|png|jpe?g|gif|svgz?|webp|avif|ico"
    r"|mp[34]|webm|mov|wav|css|map|woff2?|ttf|txt|rst|inv|xml|rss|atom|ya?ml|json|csv|docx?|xlsx?|pptx?|ipynb)$"
    r"|/(?:_?static|assets|_downloads|cdn-cgi)/.*\.\w+$|/cdn-cgi/",
    re.IGNORECASE,
)
_NEVER = r"blogs?|forums?|careers|_?print(?=\.html|/.)|log-?out|wp-(?:admin|login|json)"
_BESIDE_UNKNOWN_DOCS = r"(?:community|discussions?|questions|news|press|tag|author|t|u|print)(?=/.)"
_BESIDE_UNKNOWN_DOCS += r"|(?:actualites|communaute)(?=/.)|(?:calendar|calendrier|agenda|events)/\d{4}(?:-\d\d)*"
_ON_A_VENDORS_SITE = (
    r"pricing|prices|plans|tarifs?|about(?:-us)?|a-propos|company|team|contact(?:-us)?|customers|case-studies|partners"
    r"|jobs|news|press|events|webinars|community|showcase|status|legal|privacy(?:-policy)?|terms(?:-of-\w+)?|imprint"
    r"|mentions-legales|log-?in|sign-?(?:in|up)|register|demo|cart"
)
_WIKI_TOOLS = re.compile(r"[/=](?:Special|User|File|Template|\w*[Tt]alk)(?::|%3A)|[?&](?:action|do|oldid|diff|rev)=")
_PAGE_PARAMETER = re.compile(
    r"(?:\w*id|p|page|title|topic|doc|article|slug|path|file|name|section|view|category|chapter|cursor|after)=."
    r"|[a-z]\w*=\d{1,7}$",  # a longer number is a time
    re.IGNORECASE,
)
_SESSION_IN_PATH = re.compile(r";\w*sess\w*=[^/]*", re.IGNORECASE)
_PROGRAM = re.compile(r"\.(?:php|aspx?|jsp|cgi|cfm)$", re.IGNORECASE)
_LOOK_PARAMETER = re.compile(
    r"(?:print\w*|\w*sess\w*|sid|lang\w*|locale|hl|sort\w*|order\w*|theme|skin|highlight|ref|from|return\w*)="
    r"|\w+=print\w{0,4}$|view=[\w-]*\d\.\d|(?:v|ver|version|rev|tabs?|amp|mobile|embed|share|limit|per_?page|replytocom)=[\d.]+$",
    re.IGNORECASE,
)
_SEARCH = re.compile(r"/(?:search|recherche)(?:/|\.\w+)?\?")


def is_under(url: str, root: str) -> bool:
    """Whether an address lies under a root, whatever the scheme, `www.` or locale. `/docs` is under `/docs/`."""
    return site_key(url) == site_key(root) and _below(url, root) is not None


def _below(url: str, root: str) -> str | None:
    for path, top in ((path_of(url), path_of(root)), (split_locale(path_of(url))[1], split_locale(path_of(root))[1])):
        if f"{path}/".startswith(top):
            return path[len(top) :]
    return None


def as_page(link: str, root: str) -> str:
    """A link as the page that it leads to: on the root's own origin, and without what only changes its look."""
    address, _, query = without_tracking(link).partition("?")
    address = _SESSION_IN_PATH.sub("", address)
    is_program = _PROGRAM.search(address) is not None  # whose parameters have any name
    naming = (part for part in query.split("&") if _PAGE_PARAMETER.match(part) or (is_program and "=" in part))
    kept = "&".join(part for part in naming if not _LOOK_PARAMETER.match(part))
    return on_origin(origin_of(root), address) + (f"?{kept}" if kept else "")


@dataclass(frozen=True, slots=True)
class RootScope:
    root: str
    platform: Platform | None
    neighbours: Sequence[Platform]  # of the product's other roots, which may lie inside this one
    languages: Languages
    versions: Versions
    shares_host: bool  # with the vendor's marketing

    def holds(self, url: str) -> bool:
        """Whether it is in the right place, whichever its language and version."""
        url = url.partition("#")[0]
        below = _below(url, self.root) if site_key(url) == site_key(self.root) else None
        if below is None or _FILE.search(path_of(url)) or _WIKI_TOOLS.search(url) or _SEARCH.search(url):
            return False
        names = _NEVER if self.platform else f"{_NEVER}|{_BESIDE_UNKNOWN_DOCS}"
        if self.shares_host:
            names += f"|{_ON_A_VENDORS_SITE}"
        if re.match(rf"/(?:{names})(?:/|\.html?$|$)", split_locale(f"/{below}")[1], re.IGNORECASE):
            return False
        return all(platform.keeps(url) for platform in (self.platform, *self.neighbours) if platform)

    def keeps(self, url: str) -> bool:
        return self.holds(url) and self.languages.keeps(url) and self.versions.keeps(url)

    def lists_only(self, url: str) -> bool:
        return any(platform.lists_only(url) for platform in (self.platform, *self.neighbours) if platform)

    def keys(self, url: str) -> tuple[str, ...]:
        """Two addresses are one page when they share a key. `a` is `a.html` or `a/`, but those two may differ."""
        key = self.platform.page_key(url) if self.platform else twin_key(url)
        path = path_of(url.partition("#")[0])
        if key != twin_key(url) or not path.endswith(("/", ".html", ".htm")):
            return f"{key}/", f"{key}."
        return (f"{key}/",) if re.search(r"/(?:index\.html?)?$", path) else (f"{key}.",)
