"""Rules about the form of a page's address, and about the pages of a list."""

import re
from collections import Counter
from urllib.parse import unquote

from arpent.audits.context.page_index import IndexStatus
from arpent.audits.context.side_pages import first_page_of
from arpent.audits.context.site import SiteContext
from arpent.audits.extractors.relations import unlinked_next_page
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import Need, PageScope, about, rule
from arpent.core.messages import Message
from arpent.core.urls import fold_escapes, loose_key, origin_of, path_of
from arpent.sites.facts import Facts

_LONGEST = 200  # characters after the host, with an escape counted as one
_MOST_PARAMETERS = 3
_REPEATS = 3
_SESSION = re.compile(
    r"[?&;](phpsessid|jsessionid|aspsessionid\w*|session_?id|sessid|sid|oscsid|zenid)=[\w.-]{20}", re.I
)
_SEARCH = re.compile(
    r"/\?(?:[^#]*&)?s=[^&]|/(?:search|recherche|suche|catalogsearch/result)(?:\.\w+|/)?\?(?:[^#]*&)?(?:q|query|s)=[^&]"
)
_INDEX_FILE = re.compile(r"(?<=/)(?:index|default)\.(?:html?|php|aspx?)$")


@rule(
    "url-session-id",
    Severity.WARNING,
    PageScope.INDEXABLE,
    "The address holds a session id",
    "Keep the session in a cookie. Each visit otherwise makes a new address for the same page, and whoever is given "
    "the link may be given the session.",
)
def url_session_id(page: Facts, site: SiteContext) -> str | None:
    found = _SESSION.search(page.url) if "=" in page.url else None
    return found and about([found[1]], f"{found[1]}=…")


@rule(
    "url-variant",
    Severity.WARNING,
    PageScope.INDEXABLE,
    "The page answers at two spellings of its address",
    "Redirect this spelling to the other, or name that one as the canonical, and link to it alone. For Google, "
    "capitals, a final slash or index.html make another page.",
    needs=[Need.OTHER_PAGES],
)
def url_variant(page: Facts, site: SiteContext) -> str | None:
    if not site.duplicates.sharing(page, "title"):
        return None
    address, mark, query = page.url.partition("?")
    plain = _INDEX_FILE.sub("", address)
    for other in (plain, fold_escapes(plain.lower()), f"{plain}/"):
        url = other + mark + query
        is_other = fold_escapes(url) != fold_escapes(page.url) and site.index.status_of(url) is IndexStatus.INDEXABLE
        if is_other and site.duplicates.are_alike(page, url, "title"):
            return Message("Also at {url}", url=url)
    return None


@rule(
    "url-repeats-folders",
    Severity.WARNING,
    PageScope.INDEXABLE,
    "The address repeats its folders",
    "Look for a relative link that lacks its first slash, and make such addresses answer 404. They can go on without "
    "end, and crawlers spend their requests on them.",
)
def url_repeats_folders(page: Facts, site: SiteContext) -> str | None:
    if page.in_sitemap or page.url.count("/") < 2 + _REPEATS:
        return None
    names = Counter(name for name in path_of(page.url).split("/") if len(name) > 1 and not name.isdigit())
    return next((f"/{name}/ × {count}" for name, count in names.items() if count >= _REPEATS), None)


@rule(
    "url-malformed",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "The address has a space or a doubled slash",
    "Use hyphens between words, and one slash between folders, then redirect the old address. Such an address breaks "
    "when it is pasted, or doubles a page.",
)
def url_malformed(page: Facts, site: SiteContext) -> str | None:
    path = path_of(page.url)
    return path if "%20" in path or "//" in path.replace("://", "") else None


@rule(
    "url-long",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "The address is very long",
    "Keep an address to a few words that describe the page. A long one is cut in search results and in messages. "
    "Change one that already ranks only with a redirect.",
)
def url_long(page: Facts, site: SiteContext) -> str | None:
    length = len(unquote(page.url.removeprefix(origin_of(page.url)))) if len(page.url) > _LONGEST else 0
    return Message("{n} characters, over {most}", n=str(length), most=_LONGEST) if length > _LONGEST else None


@rule(
    "url-many-parameters",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "The address has many parameters",
    "Drop the parameters that do not change the content. If they are filters, name the unfiltered page as the "
    "canonical, or forbid them in robots.txt: their combinations are endless.",
)
def url_many_parameters(page: Facts, site: SiteContext) -> str | None:
    query = page.url.partition("?")[2]
    return f"?{query}" if query.count("=") > _MOST_PARAMETERS <= query.count("&") and not page.in_sitemap else None


@rule(
    "search-page-indexable",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "A page of search results can be indexed",
    "Give the site's search results noindex, or forbid them in robots.txt. Anyone can make such a page with any words, "
    "and crawlers spend their requests on them.",
)
def search_page_indexable(page: Facts, site: SiteContext) -> str | None:
    is_search = "?" in page.url and not page.in_sitemap and _SEARCH.search(page.url)
    return f"?{page.url.partition('?')[2]}" if is_search else None


@rule(
    "pagination-canonical",
    Severity.WARNING,
    PageScope.CONTENT,
    "A later page names the first as its canonical",
    "Let each page of a list name its own address, as Google asks. Otherwise what only the later pages link to may not "
    "be found.",
    version=2,
)
def pagination_canonical(page: Facts, site: SiteContext) -> str | None:
    if page.canonical in (None, page.url) or page.noindex():
        return None
    first = first_page_of(page.url)
    is_first = first and loose_key(first) == loose_key(page.canonical or "")
    return Message("The canonical is {url}", url=page.canonical) if is_first else None


@rule(
    "pagination-not-linked",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "No link leads to its next page",
    'Link to the next page with <a href>. Google no longer reads rel="next", and presses no button.',
    needs=[unlinked_next_page],
)
def pagination_not_linked(page: Facts, site: SiteContext) -> str | None:
    return (url := unlinked_next_page.of(page)) and f'<link rel="next" href="{url}">'
