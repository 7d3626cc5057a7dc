"""The facts that an ordinary page does not have. They are stored as one JSON text, so a new one needs no migration."""

import json
from typing import Any, NamedTuple


class Extras(NamedTuple):
    """A default must raise no issue, since it also stands for a crawl that did not look."""

    canonicals: tuple[str, ...] = ()  # all those of the head and the headers, when they disagree
    stray_canonical: str = ""  # outside the head, and not repeated where it counts
    alternates: tuple[tuple[str, str], ...] = ()  # hreflang's codes and URLs: from the head, headers and sitemaps
    stray_alternates: int = 0
    no_viewport: bool = False
    opening: str = ""  # of a text that is short enough to be an error message
    has_exhibit: bool = False  # a short page holds a form, a player or a gallery
    is_shell: bool = False  # it has scripts, no H1 and next to no text
    nofollow: tuple[int, ...] = ()  # the keys of the pages to which it has only such links
    unnamed_links: tuple[str, ...] = ()
    external_links: tuple[str, ...] = ()  # on request
    images_without_alt: tuple[str, ...] = ()
    insecure: tuple[str, ...] = ()
    json_ld_fault: str = ""
    lastmod: str = ""  # when it is not plainly a past date
    oversized_sitemap: str = ""  # on one of the pages that it lists
    googlebot_blocked: bool = False  # by robots.txt
    wall: str = ""  # a `Wall` that the body showed, and that the status alone does not tell
    read_at: str = ""  # when the page was last read, if the crawl was kept out and its content dates from then
    links_unknown: bool = False  # no whole crawl has looked for the links to it
    listing_unknown: bool = False  # no crawl has looked for it in the whole sitemap

    def to_json(self) -> str | None:
        given = {name: value for name, value in zip(self._fields, self, strict=True) if value}
        return json.dumps(given, separators=(",", ":")) if given else None

    def merged(self, other: "Extras") -> "Extras":
        either = Extras._make(ours or theirs for ours, theirs in zip(self, other, strict=True))
        return either._replace(alternates=tuple(dict.fromkeys(self.alternates + other.alternates)))


NO_EXTRAS = Extras()


def read_extras(text: str | None) -> Extras:
    """A name that only a later version knows is passed over."""
    if not text:
        return NO_EXTRAS
    return Extras(**{name: _frozen(value) for name, value in json.loads(text).items() if name in Extras._fields})


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
