"""A platform that no reader knows, as a lesson holds it: a fingerprint, and the place and shape of its manifest."""

import posixpath
import re
from collections.abc import Collection
from functools import partial

from arpent.core.responses import Response
from arpent.core.text import one_line
from arpent.core.urls import origin_of, path_of
from arpent.harvests.models.lessons import Pattern
from arpent.harvests.models.manifests import Ask, ListedPage, Listing
from arpent.harvests.platforms import llms
from arpent.harvests.platforms.listings import pages_at
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import folder_of, link
from arpent.harvests.platforms.shapes import ADDRESS_KEY, READERS, data_in, format_of, text_paths, values_at
from arpent.html.elements import attribute

LEARNED = "learned"
LINKS = "links"

_GUESSED_KEYS = 2
_NO_PAGE = re.compile(r"\s|\.(?:png|jpe?g|svg|gif|webp|ico|css|js)$")
_LOC = re.compile(r"<loc>\s*([^<\s]+)")

_COMMON_META = re.compile(
    r"viewport|description|keywords|robots|author|generator|referrer|title|copyright|language|version|rating|csrf.*"
    r"|(?:og|twitter|fb|dc|article|apple|ms|google|next|color|theme|format|mobile|application|sentry|baggage).*|.*verif.*"
)
_COMMON_HEADER = re.compile(
    r"x-(?:frame|content|xss|cache|amz|request|served|timer|vercel|github|fastly|proxy|robots|ua|dns|permitted|download"
    r"|runtime|rate|envoy|cloud|azure|ms|nf|next|matched|goog|varnish|correlation|trace|origin|cdn|hosts|powered|asp).*"
)
_COMMON_SCRIPT = re.compile(
    r"main|app|index|bundle|runtime|vendors?|chunk|polyfills?|scripts?|site|search|jquery|bootstrap|analytics|gtag|gtm"
    r"|webpack|framework|highlight|prism|theme|custom|js|"
)


def fingerprints(page: Markup) -> tuple[str, ...]:
    """Gives the marks that the platform's other sites would carry too, the most telling first."""
    metas = [attribute(node, "name").lower() for node in page.select("meta[name]")]
    named = (page.meta("generator"), page.headers.get("x-generator"))
    scripts = (re.split(r"[.\d]|-[0-9a-f]{6}", path_of(url).rpartition("/")[2].lower())[0] for url in page.script_urls)
    marks = (
        *(f"generator:{_product(text)}" for text in named if _product(text)),
        *(f"meta:{name}" for name in metas if name and not _COMMON_META.fullmatch(name)),
        *(f"header:{name}" for name in page.headers if name.startswith("x-") and not _COMMON_HEADER.fullmatch(name)),
        *(f"powered-by:{name}" for name in [_product(page.headers.get("x-powered-by"))] if name),
        *(f"script:{name}" for name in scripts if not _COMMON_SCRIPT.fullmatch(name.strip("-_"))),
    )
    return tuple(dict.fromkeys(mark for mark in marks if re.fullmatch(r"[\w:.-]{1,100}", mark)))[:30]


def _product(text: str | None) -> str:
    """Gives a generator's name without its version."""
    name = re.split(r"[\s/_-]v?\d|[(,;]", (text or "").lower())[0]
    return "-".join(re.findall(r"[a-z0-9.]+", name)[:3])


def pattern_listing(pattern: Pattern, root: str) -> Listing:
    """Asks for a pattern's manifest, unless its format is that of a platform's own reader, which asks anyway."""
    url = link(pattern.path, root)
    match pattern.format if url else None:
        case "sitemap":
            return Listing(sitemaps=(url or "",))
        case "llms.txt":
            return Listing(asks=(llms.ask(url or "", root),))
        case name if name in READERS:
            return Listing(asks=(Ask(LEARNED, url or "", partial(_read, pattern, root)),))
        case "links" if url != root:
            return Listing((ListedPage(url or "", guessed=True),))
    return Listing()


def patterns_for(
    manifest: Response, root: str, urls_at: str, template: str, links: Collection[str] = ()
) -> list[Pattern]:
    """Proposes ways to read a manifest: first as was said, then as the file and the root's links suggest."""
    path, format_name = relative(manifest.url, root)[:500], format_of(manifest)
    data = data_in(manifest, format_name)
    keys = _keys_for(data, urls_at) if format_name in READERS else []
    if not keys:
        return [Pattern(path=path, format=format_name)]
    return [
        Pattern(path=path, format=format_name, urls_at=one_line(each)[:500], template=one_line(text)[:500])
        for each in keys
        for text in _templates_for(_values(data, each), manifest, root, template, links)
    ]


def pages_in(pattern: Pattern, root: str, manifest: Response) -> list[str]:
    if pattern.format == "sitemap":
        return [page.url for page in pages_at(root, ((loc, "") for loc in _LOC.findall(manifest.text())))]
    return [page.url for ask in pattern_listing(pattern, root).asks for page in ask.read(manifest).pages]


def relative(url: str, root: str) -> str:
    """Gives the address as another site of the same platform would have it. One on another host stays whole."""
    if origin_of(url) != origin_of(root):
        return url
    path, top = path_of(url), path_of(root)
    if url.startswith(root):
        rest = url.removeprefix(root)
        return rest if re.match(r"[^/:?]+(?:[/?]|$)", rest) else f"./{rest}"
    if path.split("/")[1] == top.split("/")[1] and "//" not in path + top:
        folder = path.rpartition("/")[0]
        return posixpath.relpath(folder or "/", top) + url.removeprefix(origin_of(url) + folder)
    return url if path.startswith("//") else url.removeprefix(origin_of(url))


def _keys_for(data: object, said: str) -> list[str]:
    """Gives the keys that may lead to addresses. Models also write JSONPath, XPath, and a variable's name."""
    keys = re.findall(r"[^./\[\]$]+", re.sub(r"\[\*?\d*\]", ".*", re.sub(r"@(?=\w)|/text\(\)", "/", said)))
    spellings = (".".join(keys), f"**.{keys[-1]}") if keys else ()
    given = [each for each in spellings if any(values_at(data, each))]
    paths = text_paths(data)
    likeness = {each: _likeness_to_addresses(each, values) for each, values in paths.items()}
    guessed = sorted(filter(likeness.get, paths), key=lambda each: -likeness[each])[:_GUESSED_KEYS]
    return list(dict.fromkeys((*given[:1], *guessed)))


def _templates_for(values: list[str], manifest: Response, root: str, said: str, links: Collection[str]) -> list[str]:
    said = re.sub(r"\{+\w*\}+", "{}", said, count=1)
    whole = link((said if "{}" in said else said + "{}").replace("{}", "VALUE"), root)
    given = [relative(whole, root).replace("VALUE", "{}")] if whole and said not in ("", "{}") else []
    paths = [relative(url, root) for url in links if url.startswith(root)][:20]
    shown = (path.replace(value, "{}", 1) for path in paths for value in values[:1000] if _names(path, value))
    beside = relative(folder_of(manifest.final_url), root).removeprefix("./") + "{}"
    are_rooted = all(value.startswith("/") for value in values)
    guessed = (".{}", "{}.html", ".{}.html") if are_rooted else (beside, "{}.html", "{}/")
    return list(dict.fromkeys((*given, *list(dict.fromkeys(shown))[:2], "{}", *guessed)))


def _names(path: str, value: str) -> bool:
    return value in path and re.search(rf"(?<![^/=_-]){re.escape(value)}(?:/|\.\w+)?$", path) is not None


def _is_path(value: str) -> bool:
    return "/" in value or re.search(r"\w\.(?:html?|mdx?|php|aspx?)\b", value) is not None


def _values(data: object, urls_at: str) -> list[str]:
    """Gives the values at a key. Of mixed ones, as in `["Title", "page.html"]`, it keeps what looks like a path."""
    values = list(values_at(data, urls_at))
    paths = list(filter(_is_path, values))
    is_mixed = urls_at.endswith("*.*") and len(paths) * 3 >= len(values)
    return paths if is_mixed else values


def _likeness_to_addresses(path: str, values: list[str]) -> float:
    weights = (2 if _is_path(each) else 1 for each in set(values) if not _NO_PAGE.search(each))
    return sum(weights) * (2 if ADDRESS_KEY.search(path) else 1)


def _read(pattern: Pattern, root: str, response: Response) -> Listing:
    values = _values(data_in(response, pattern.format), pattern.urls_at)
    return Listing(pages_at(root, ((pattern.template.replace("{}", value, 1), "") for value in values)))
