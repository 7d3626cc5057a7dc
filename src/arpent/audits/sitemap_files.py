"""Writes URLs as the files of a sitemap, within the limits of sitemaps.org."""

import gzip
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import BinaryIO
from urllib.parse import quote
from xml.sax.saxutils import escape

from arpent.core import limits

MAX_URLS = 50_000
MAX_URL_LENGTH = 2047
_ROOM = limits.MANIFEST_BYTES - 1000  # less a file's first and last lines
_QUOTES = {"'": "&apos;", '"': "&quot;"}


def sitemap_files(urls: Iterable[str], origin: str, name: str) -> dict[str, Callable[[BinaryIO], None]]:
    """Gives what writes each file. If one is not enough, `name` is the index of the others, at the root of `origin`."""
    parts: list[list[bytes]] = [[]]
    size = 0
    for url in urls:
        line = _entry("url", url)
        size += len(line)
        if len(parts[-1]) == MAX_URLS or size > _ROOM:
            parts.append([])
            size = len(line)
        parts[-1].append(line)
    write = partial(_write, is_zipped=name.lower().endswith(".gz"))
    if len(parts) == 1:
        return {name: partial(write, "urlset", parts[0])}
    at = name.lower().rindex(".xml")
    files: dict[str, Callable[[BinaryIO], None]] = {
        f"{name[:at]}-{number}{name[at:]}": partial(write, "urlset", part) for number, part in enumerate(parts, 1)
    }
    index = [_entry("sitemap", f"{origin}/{quote(each)}") for each in files]
    return {**files, name: partial(write, "sitemapindex", index)}


def _entry(tag: str, url: str) -> bytes:
    return f"<{tag}><loc>{escape(url, _QUOTES)}</loc></{tag}>\n".encode()


def _write(root: str, entries: Sequence[bytes], file: BinaryIO, *, is_zipped: bool) -> None:
    start = f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'
    data = b"".join([start.encode(), *entries, f"</{root}>\n".encode()])
    file.write(gzip.compress(data, mtime=0) if is_zipped else data)
