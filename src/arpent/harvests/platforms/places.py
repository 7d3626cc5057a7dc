"""Folders and links, as readers need them."""

from arpent.core.urls import normalise, origin_of, path_of, without_tracking

GUESSED_DEPTH = 3


def link(href: object, base: str) -> str | None:
    """Gives the address that a manifest's value names, if it is text and names one."""
    url = normalise(href, base) if isinstance(href, str) else None
    return without_tracking(url) if url else None


def folder_of(url: str) -> str:
    return origin_of(url) + path_of(url).rpartition("/")[0] + "/"


def as_folder(url: str) -> str:
    """Gives the folder that an address stands for: `/docs` is taken for one, and `/docs/a.html` for a file in one."""
    name = path_of(url).rpartition("/")[2]
    is_file = name.rpartition(".")[2].isalpha() and "." in name and not name.endswith(".x")
    return folder_of(url) if is_file or not name else f"{origin_of(url)}{path_of(url)}/"


def folders_above(url: str) -> tuple[str, ...]:
    """Lists where the root may be when a page does not state it, from the host's own downwards."""
    names = path_of(as_folder(url)).split("/")[:-1]
    return tuple(origin_of(url) + "/".join(names[: n + 1]) + "/" for n in range(min(len(names), GUESSED_DEPTH + 1)))
