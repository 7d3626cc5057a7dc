"""What the home page's response tells of the server and of the site as a whole. No other page stores any of it."""

from arpent.audits.extractors.extractor import FetchedPage, extractor
from arpent.core.urls import host_of, is_local_name, origin_of, site_key

_WORTH_COMPRESSING = 10_000  # bytes


@extractor(None, usual=(), html_only=False, of_source=True)
def absent_headers(page: FetchedPage) -> tuple[str, ...]:
    """Names the headers that the home page, or the page to which it redirects, is sent without."""
    if not _is_home(page):
        return ()
    response, headers = page.response, page.response.headers
    needed = {
        "Strict-Transport-Security": response.final_url.startswith("https:"),
        "X-Content-Type-Options": True,
        "X-Frame-Options": "frame-ancestors" not in headers.get("content-security-policy", "").lower(),
        "Content-Encoding": len(response.body) > _WORTH_COMPRESSING,
        "ETag": "last-modified" not in headers,
    }
    return tuple(name for name, is_needed in needed.items() if is_needed and name.lower() not in headers)


@extractor(None, usual=False, html_only=False)
def names_no_icon(page: FetchedPage) -> bool:
    return _is_home(page) and not page.elements.select('link[rel*="icon" i][href]')


def _is_home(page: FetchedPage) -> bool:
    """Leaves out a developer's copy, which says nothing of how the live server is set up."""
    url, response = page.response.url, page.response
    is_root = url.endswith("/") and url == f"{origin_of(url)}/" and not is_local_name(host_of(url))
    return is_root and page.is_parsed and response.status == 200 and site_key(response.final_url) == site_key(url)
