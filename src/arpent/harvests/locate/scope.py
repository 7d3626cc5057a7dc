"""Which addresses belong to one root's documentation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from arpent.core.url_patterns import UrlFilter
from arpent.core.urls import on_origin, origin_of, path_of, site_key, without_tracking
from arpent.harvests.locate.hints import COMPANY_PAGES
from arpent.harvests.locate.languages import Languages, split_locale
from arpent.harvests.locate.versions import Versions
from arpent.harvests.models.findings import Omission
from arpent.harvests.platforms.registry import Platform, twin_key

LOOSE_PAGES = "*"  # after a folder: the pages that lie directly in it

_FILE = re.compile(
    r"\.(?:pdf|epub|mobi|zip|tar|t?gz|bz2|xz|7z|rar|whl|jar|deb|rpm|dmg|exe|msi|apk|png|jpe?g|gif|svgz?|webp|avif|ico"
    r"|mp[34]|webm|mov|wav|css|map|woff2?|ttf|txt|rst|inv|xml|rss|atom|ya?ml|json|csv|docx?|xlsx?|pptx?|ipynb)$"
    r"|/(?:_?static|assets|_downloads|cdn-cgi)/.*\.\w+$|/cdn-cgi/",
    re.IGNORECASE,
)
_DOCUMENT = re.compile(r"\.(?:pdf|epub|mobi|docx?|pptx?|ipynb)$", re.IGNORECASE)
_NEVER = r"blogs?|forums?|careers|_?print(?=/.)|log-?out|wp-(?:admin|login|json)"
_BESIDE_UNKNOWN_DOCS = r"(?:community|discussions?|questions|news|press|tag|author|t|u)(?=/.)"
_BESIDE_UNKNOWN_DOCS += r"|(?:actualites|communaute)(?=/.)|(?:calendar|calendrier|agenda|events)/\d{4}(?:-\d\d)*"
_NAMED_NEVER, _NAMED_BESIDE, _NAMED_COMPANY = (
    re.compile(rf"/({names})(?:/|\.html?$|$)", re.IGNORECASE) for names in (_NEVER, _BESIDE_UNKNOWN_DOCS, COMPANY_PAGES)
)
_INDEX = re.compile(r"/(?:index\.\w+)?$")
_WIKI_TOOLS = re.compile(r"[/=](?:Special|User|File|Template|\w*[Tt]alk)(?::|%3A)|[?&](?:action|do|oldid|diff|rev)=")
_PACKAGE_LISTS = re.compile(r"/package-(?:use|tree)\.html$")  # Javadoc's, which are built like a package's own page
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


def is_file(url: str) -> bool:
    return _FILE.search(path_of(url)) is not None


def page_name(url: str) -> str:
    """Gives the last part of a page's address, which its other editions share."""
    return twin_key(url).partition("/")[2].rpartition("/")[2].lower()


def is_under(url: str, root: str) -> bool:
    """Whether an address lies under a root, whatever the scheme, `www.` or locale. `/docs` is under `/docs/`."""
    return site_key(url) == site_key(root) and _below(url, root) is not None


def is_loose_page(root: str) -> bool:
    """Whether a root stands for one file, such as `/setup.html`, below which nothing lies."""
    return root.endswith((".html/", ".htm/"))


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
    patterns: UrlFilter = field(default_factory=lambda: UrlFilter((), ()))  # the user's
    admitted: set[str] = field(default_factory=set)  # the folders whose pages have shown that they belong

    def holds(self, url: str) -> bool:
        """Whether it is in the right place, whichever its language and version."""
        return self._misplaced(url.partition("#")[0]) is None

    def keeps(self, url: str) -> bool:
        return self.omission(url) is None

    def omission(self, url: str) -> Omission | None:
        """Says why the address is not visited, if it is not. One that the user's patterns name always is."""
        url = url.partition("#")[0]
        if self.patterns.excludes(url):
            return Omission.EXCLUDED
        if self.patterns.includes(url) and site_key(url) == site_key(self.root) and not is_file(url):
            return None
        cause = self._misplaced(url)
        if cause not in (None, Omission.OUTSIDE_ROOT):
            return cause
        if not (cause or self.languages.keeps(url) or self._is_admitted(url, Omission.OTHER_LANGUAGE)):
            return Omission.OTHER_LANGUAGE
        if not (self.versions.keeps(url) or self._is_admitted(url, Omission.OTHER_VERSION)):
            return Omission.OTHER_VERSION
        return cause

    def is_reported(self, url: str) -> bool:
        """Whether leaving it out is worth a word: it is a page or a document of this site."""
        return site_key(url) == site_key(self.root) and (not is_file(url) or bool(_DOCUMENT.search(path_of(url))))

    def folder_left_out(self, url: str, cause: Omission) -> str | None:
        """Gives the folder whose name left the address out, where a look at its pages may overrule that."""
        origin, path = origin_of(self.root), path_of(url)
        if cause == Omission.OUTSIDE_ROOT:
            return origin + _branch(path, path_of(self.root))
        name, below = None, _below(url, self.root)
        if below is not None and cause == Omission.OTHER_LANGUAGE:
            name = split_locale(path)[0]
        elif below is not None and cause == Omission.OTHER_VERSION:
            name = self.versions.other_version(url)
        elif below is not None and cause == Omission.NOT_DOCUMENTATION and self.shares_host:
            named = _NAMED_COMPANY.match(split_locale(f"/{below}")[1])
            return f"{self.root}{named[1]}/" if named else None
        at = path.lower().find(f"/{name}/") if name else -1
        return origin + path[: at + len(name) + 2] if name and at >= 0 else None

    def _is_admitted(self, url: str, cause: Omission) -> bool:
        return bool(self.admitted) and self.folder_left_out(url, cause) in self.admitted

    def _misplaced(self, url: str) -> Omission | None:
        below = _below(url, self.root) if site_key(url) == site_key(self.root) else None
        if below is None:
            return Omission.OUTSIDE_ROOT
        if is_file(url):
            return Omission.UNREAD_FILE
        path = split_locale(f"/{below}")[1]
        is_named = _NAMED_NEVER.match(path) or (not self.platform and _NAMED_BESIDE.match(path))
        is_companys = self.shares_host and _NAMED_COMPANY.match(path)
        if is_named or (is_companys and not self._is_admitted(url, Omission.NOT_DOCUMENTATION)):
            return Omission.NOT_DOCUMENTATION
        is_tool = _WIKI_TOOLS.search(url) or _SEARCH.search(url) or _PACKAGE_LISTS.search(url)
        is_kept = all(platform.keeps(url) for platform in (self.platform, *self.neighbours) if platform)
        return Omission.LISTING if is_tool or not is_kept else None

    def lists_only(self, url: str) -> bool:
        """Whether the page is visited for its links alone."""
        is_index = any(platform.lists_only(url) for platform in (self.platform, *self.neighbours) if platform)
        return is_index or not self.patterns.allows(url.partition("#")[0])

    def keys(self, url: str) -> tuple[str, ...]:
        """Two addresses are one page when they share a key. `a` is `a.html` or `a/`, but those two may differ."""
        key = self.platform.page_key(url) if self.platform else twin_key(url)
        path = path_of(url.partition("#")[0])
        if key != twin_key(url) or not path.endswith(("/", ".html", ".htm")):
            return f"{key}/", f"{key}."
        return (f"{key}/",) if re.search(r"/(?:index\.html?)?$", path) else (f"{key}.",)


def _branch(path: str, root: str) -> str:
    """Gives the first folder of a path that is not above the root, or the loose pages of the last one that is."""
    folder = "/"
    for name in _INDEX.sub("", path).split("/")[1:-1]:
        folder += f"{name}/"
        if not root.startswith(folder):
            return folder
    return folder + LOOSE_PAGES
