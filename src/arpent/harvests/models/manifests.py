"""What passes between a manifest reader, which never fetches, and the run that fetches for it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from arpent.core.responses import Response


@dataclass(frozen=True, slots=True)
class ListedPage:
    """A page that a manifest names."""

    url: str  # the address that a person would open; only a hash route (`#/guide`) keeps its fragment
    title: str = ""
    sources: tuple[str, ...] = ()  # where its content is, best first, when that is not (or not only) `url`
    html: str | None = None  # its content, when the manifest holds it
    markdown: str | None = None
    guessed: bool = False  # the address is a guess, so a 404 is no loss

    def __reduce__(self) -> tuple[type["ListedPage"], tuple[object, ...]]:
        """A large manual's pages wait on disk, and a dataclass's own way takes five times as long."""
        return ListedPage, (self.url, self.title, self.sources, self.html, self.markdown, self.guessed)


@dataclass(frozen=True, slots=True)
class Ask:
    """A request, and the function that reads its response."""

    manifest: str  # the kind of manifest, as reported to users: `llms.txt`, `mkdocs`
    url: str
    read: Callable[
        [Response], "Listing"
    ]  # called for a 2xx response only; it gives an empty listing for a foreign body
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes | None = None  # makes it a POST
    continues: bool = False  # a list said that it goes on here, so with no good answer that list has broken off


@dataclass(frozen=True, slots=True)
class Description:
    """An OpenAPI description: where it is, and its text when a page embeds it."""

    url: str
    text: str | None = None


@dataclass(frozen=True, slots=True)
class Listing:
    pages: tuple[ListedPage, ...] = ()
    asks: tuple[Ask, ...] = ()
    sitemaps: tuple[str, ...] = ()
    descriptions: tuple[Description, ...] = ()
    roots: tuple[str, ...] = ()  # further places to examine as documentation, such as the guides behind a landing page
    warning: str = ""  # the manifest is damaged, or is known to omit pages
