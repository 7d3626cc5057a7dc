"""Tells arpent's files in a product's folder from its user's.

A page's file is arpent's if an index lists it, and any other file if it has arpent's name for it and arpent's form.
"""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from arpent.core.limits import IMPORT_BYTES
from arpent.harvests.output import llms_files

INDEX, STATUS, LIST, CONTENTS, FULL = "pages.jsonl", "status.json", "listed.jsonl", "llms.txt", "llms-full.txt"
DRAFT = ".arpent-draft-"  # starts the name of a folder that holds a write under way
MADE = ".arpent-made"  # marks a folder in which a removed harvest has left its user's files

_IMAGES = "_images"  # no host has such a name, so no page's path starts with it
_IMAGE_NAME = re.compile(r"([0-9a-f]{16})-[0-9a-f]{16}\.([a-z]+)")
_STATUS_FIELDS = {"product", "verdict", "verdict_reason", "doc_roots", "pages_listed", "resolved_at"}
_INDEX_FIELDS = {"url", "title", "path"}
_LINE_LENGTH = 1_000_000


def is_harvest(folder: Path) -> bool:
    """Whether arpent made this folder, or it is empty."""
    if not (folder.is_dir() and may_write(folder / INDEX) and may_write(folder / STATUS)):
        return False
    return (
        (folder / STATUS).exists()
        or _is_marked(folder)
        or bool(drafts_in(folder))
        or any(holds_page(folder, path, url) for url, path in pages_in(folder / INDEX))
        or all(entry.name.startswith(".arpent-") for entry in folder.iterdir())
    )


def mark_as_made(folder: Path) -> None:
    """Marks it with an extended attribute or, where there are none, with an empty folder inside it."""
    with suppress(OSError):
        if sys.platform == "linux":
            os.setxattr(folder, f"user{MADE}", b"1")
    if not _is_marked(folder):
        (folder / MADE).mkdir()


def _is_marked(folder: Path) -> bool:
    with suppress(OSError):
        if sys.platform == "linux" and f"user{MADE}" in os.listxattr(folder):
            return True
    return (folder / MADE).is_dir()


def may_write(path: Path) -> bool:
    """Whether there is nothing at the place of an index, a status or an llms file, or one that arpent wrote."""
    if path.is_symlink() or not path.is_file():
        return not is_taken(path)
    if path.name == STATUS:
        return read_status(path.parent) is not None
    lines = _first_lines(path, 3)
    return llms_files.is_opening(lines) if path.name in (CONTENTS, FULL) else not lines[0] or bool(_entry(lines[0]))


def read_status(folder: Path) -> dict[str, Any] | None:
    path = folder / STATUS
    status = _json(path.read_bytes()) if path.is_file() and path.stat().st_size <= IMPORT_BYTES else {}
    return status if status.keys() >= _STATUS_FIELDS else None


def pages_in(index: Path) -> Iterator[tuple[str, str]]:
    """The URL and the path of each page that has a file, as an index gives them."""
    with suppress(FileNotFoundError), index.open("rb") as file:
        for entry in filter(None, map(_entry, file)):
            if isinstance(entry["url"], str) and isinstance(entry["path"], str):
                yield entry["url"], entry["path"]


def holds_page(folder: Path, path: str, url: str) -> bool:
    """Whether that page's front matter opens a file at `path`, which is inside the folder and behind no link."""
    file = folder
    for name in path.split("/"):
        if name in ("", "..") or not name.isprintable() or "\\" in name or (file := file / name).is_symlink():
            return False
    return file.is_file() and _first_lines(file, 2) == ["---\n", f"url: {json.dumps(url, ensure_ascii=False)}\n"]


def image_folder(folder: Path) -> Path:
    """Gives the folder of an offline copy's images, with `~` added while the user's file or link has its name."""
    path = folder / _IMAGES
    while path.is_symlink() or (path.exists() and not path.is_dir()):
        path = path.with_name(f"{path.name}~")
    return path


def image_name(address_digest: str, content: bytes, extension: str) -> str:
    return f"{address_digest}-{sha256(content).hexdigest()[:16]}.{extension}"


def own_images(images: Path) -> Iterator[Path]:
    """An image is arpent's if its name holds the digest of its content."""
    for path in images.glob("*"):
        named = _IMAGE_NAME.fullmatch(path.name)
        is_plain_file = path.is_file() and not path.is_symlink()
        if named and is_plain_file and path.name == image_name(named[1], path.read_bytes(), named[2]):
            yield path


def drafts_in(folder: Path) -> list[Path]:
    return [path for path in folder.glob(f"{DRAFT}*") if path.is_dir() and not path.is_symlink()]


def is_taken(path: Path) -> bool:
    return path.is_symlink() or path.exists()


def _first_lines(path: Path, count: int) -> list[str]:
    with path.open(encoding="utf-8", errors="replace") as file:
        return [file.readline(_LINE_LENGTH) for _ in range(count)]


def _entry(line: str | bytes) -> dict[str, Any] | None:
    entry = _json(line)
    return entry if entry.keys() == _INDEX_FIELDS else None


def _json(text: str | bytes) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
