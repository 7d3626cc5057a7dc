"""Folders and links, as readers need them."""

from collections.abc import Iterable

from arpent.core.text import one_line
from arpent.core.urls import normalise, origin_of, path_of, without_tracking
from arpent.harvests.models.manifests import ListedPage
from arpent.harvests.platforms.values import text_in

GUESSED_DEPTH = 3


def link(href: object, base: str) -> str | None:
    """The address that a manifest's value names, if it is text and names one."""
    url = normalise(href, base) if isinstance(href, str) else None
    return without_tracking(url) if url else None


def folder_of(url: str) -> str:
    return origin_of(url) + path_of(url).rpartition("/")[0] + "/"


def as_folder(url: str) -> str:
    """`/docs` is taken for a folder, and `/docs/a.html` for a file in one."""
    name = path_of(url).rpartition("/")[2]
    is_file = name.rpartition(".")[2].isalpha() and "." in name and not name.endswith(".x")
    return folder_of(url) if is_file or not name else f"{origin_of(url)}{path_of(url)}/"


def folders_above(url: str) -> tuple[str, ...]:
    """Where the root may be when a page does not state it, from the host's own downwards."""
    names = path_of(as_folder(url)).split("/")[:-1]
    return tuple(origin_of(url) + "/".join(names[: n + 1]) + "/" for n in range(min(len(names), GUESSED_DEPTH + 1)))


def pages_at(base: str, entries: Iterable[tuple[object, object]]) -> tuple[ListedPage, ...]:
    """The pages that (href, title) pairs name, each once. A section gives way to its page's own entry."""
    pages: dict[str, ListedPage] = {}
    titled_by_section: set[str] = set()
    for href, title in entries:
        url = link(href, base)
        is_section = isinstance(href, str) and "#" in href
        if url is None or (url in pages and (is_section or url not in titled_by_section)):
            continue
        pages[url] = ListedPage(url, one_line(text_in(title)))
        (titled_by_section.add if is_section else titled_by_section.discard)(url)
    return tuple(pages.values())
