"""An extractor is one function that reads one named fact from a page. Any module of this folder may hold some.

Its result reaches the rules that need it, and, if it has a label, the page's JSON, the exports and the page's sheet.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from turbohtml import Element, Namespace

from arpent.core import limits
from arpent.core.responses import Response
from arpent.core.text import one_line
from arpent.core.urls import normalise
from arpent.html.elements import Elements, attribute
from arpent.html.fragments import read_ids
from arpent.html.links import Links, Resolver, read_links
from arpent.html.own_text import Text, read_text
from arpent.html.regions import Region, regions_of
from arpent.html.resources import Resources, read_resources
from arpent.sites.facts import Facts, Notes

R = TypeVar("R")
T = TypeVar("T", bound=bool | int | float | str | tuple[Any, ...] | None)  # what JSON gives back as it was

# In HTML, one of these would take the rest of the page for its text.
_CLOSED_AT_ONCE = re.compile(r"<(script|style|title|textarea|iframe|noscript)(\s[^<>]*)?/>")
_DATA_LENGTH = 200  # of an image that is written out as data


class FetchedPage:
    """A response as extractors read it. Each part is worked out once, when it is first asked for."""

    def __init__(self, response: Response, *, is_parsed: bool = True) -> None:
        """Without `is_parsed` the body is left unread, and the page has no element."""
        self.response, self.is_parsed = response, is_parsed
        html = response.text() if is_parsed else ""
        is_xhtml = response.media_type == "application/xhtml+xml"
        self.html = _CLOSED_AT_ONCE.sub(r"<\1\2></\1>", html) if is_xhtml else html
        # An error page's links are not the site's own, and its relative ones can lead on without end.
        self.is_own_page = response.ok and response.final_url == response.url
        self._results: dict[object, Any] = {}

    def once(self, work: Callable[["FetchedPage"], R]) -> R:
        """Gives the result of work that several extractors share, and does it only for the first."""
        if work not in self._results:
            self._results[work] = work(self)
        result: R = self._results[work]
        return result

    @cached_property
    def elements(self) -> Elements:
        return Elements(self.html)

    @cached_property
    def base(self) -> str:
        """The address against which its links resolve."""
        tag, url = next(iter(self.elements.select("base[href]")), None), self.response.final_url
        return (tag and normalise(attribute(tag, "href"), url)) or url

    @cached_property
    def title(self) -> str:
        return next((node.text for node in self.elements.named("title") if node.namespace is Namespace.HTML), "")

    @cached_property
    def metas(self) -> dict[str, list[str]]:
        """The contents of its `<meta>` tags that are not blank, by name in lower case."""
        metas: dict[str, list[str]] = {}
        for meta in self.elements.select("meta[name]"):
            if content := stored_text(attribute(meta, "content")):
                metas.setdefault(attribute(meta, "name").strip().lower(), []).append(content)
        return metas

    @cached_property
    def links(self) -> Links:
        return read_links(self.elements, self._resolver, self._regions, self.ids) if self.is_own_page else Links({})

    @cached_property
    def resources(self) -> Resources:
        return read_resources(self.elements, self._resolver, self._regions) if self.is_own_page else Resources()

    @cached_property
    def ids(self) -> set[str]:
        """The places in it that a fragment can name."""
        return read_ids(self.elements)

    @cached_property
    def _resolver(self) -> Resolver:
        return Resolver(self.base, self.response.final_url)

    @cached_property
    def _regions(self) -> dict[Element, Region]:
        return regions_of(self.elements)

    @cached_property
    def has_scripts(self) -> bool:
        return bool(self.elements.named("script"))

    @cached_property
    def text(self) -> Text:
        """Its words. Reading them takes the tree apart, so a later use of `elements` parses the page again."""
        _ = self.has_scripts
        text = read_text(self.elements, self.title)
        del self.elements
        return text


@dataclass(frozen=True, slots=True, eq=False)
class Extractor(Generic[T]):
    name: str
    label: str | None
    version: int
    usual: T
    html_only: bool
    reads_text: bool
    of_source: bool
    read: Callable[[FetchedPage], T]

    def of(self, page: Facts) -> T:
        """Gives a stored page's value. A rule that calls this must name the extractor among its `needs`."""
        value: T = page.values.get(self.name, self.usual)
        return value


EXTRACTORS: dict[str, Extractor[Any]] = {}


def extractor(
    label: str | None,
    *,
    version: int = 1,
    usual: Any = None,
    html_only: bool = True,
    reads_text: bool = False,
    of_source: bool = False,
) -> Callable[[Callable[[FetchedPage], T]], Extractor[T]]:
    """Registers a function as the extractor of the fact that has its name.

    `label` is a `Message` for the page's sheet, or None for a fact that only rules see. `usual` is the result of most
    pages, which then takes no room in the database. Raise `version` whenever the result or `usual` changes.
    Without `html_only`, it also reads files, redirects and errors. `reads_text` says that it uses `FetchedPage.text`.
    `of_source` says that the fact is of the page as it was sent, which a browser's copy no longer shows.
    """

    def register(read: Callable[[FetchedPage], T]) -> Extractor[T]:
        name = read.__name__
        if name in EXTRACTORS or name in Facts._fields or name in Notes._fields:
            raise ValueError(f"There is already a fact named {name}.")
        made = EXTRACTORS[name] = Extractor(name, label, version, usual, html_only, reads_text, of_source, read)
        return made

    return register


def stored_text(text: str) -> str:
    """Makes a text from a page safe to store and to show: one line, of a bounded length."""
    return one_line(text)[: limits.FACT_LENGTH]


def each_once(texts: list[str]) -> tuple[str, ...]:
    """Makes a page's addresses, or other short texts, safe to store, and drops their repeats."""
    kept = list(dict.fromkeys(texts))[: limits.RESOURCES_PER_PAGE]
    return tuple(one_line(each[: _DATA_LENGTH if each.startswith("data:") else limits.URL_LENGTH]) for each in kept)
