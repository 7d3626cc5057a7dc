"""Changes a product's folder in place, so that `pages.jsonl` names one whole harvest at every moment.

New files wait in a draft, a hidden folder inside the product's. The draft also keeps the earlier index and the next
one, from which any later write can tell the files that a killed one left behind.
"""

import filecmp
import json
import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arpent.core.spill_store import Queue, SpillStore
from arpent.db.spill_store import DiskSpillStore
from arpent.harvests.output.own_files import DRAFT, INDEX, drafts_in, holds_page, is_taken, pages_in

_EARLIER, _NEXT, _INTERIM = "earlier.jsonl", "next.jsonl", "interim.jsonl"
_GRACE_SECONDS = 0.2


class Draft:
    def __init__(self, folder: Path, spill: SpillStore) -> None:
        self._folder = folder
        self._replaceable = spill.keys(path for _, path in pages_in(folder / INDEX))
        self._replaceable.update(path for url, path in _journaled(folder) if holds_page(folder, path, url))
        self.pages: Queue[tuple[str, str, str]] = spill.queue()  # URL, title and path
        self._added: Queue[tuple[str, str]] = spill.queue()  # the name in the draft, and the path
        self._changed = spill.mapping()  # from the path to the name in the draft
        self._files: list[str] = []
        self.path = folder / f"{DRAFT}{secrets.token_hex(4)}"
        self.path.mkdir()
        if (folder / INDEX).exists():
            shutil.copyfile(folder / INDEX, self.path / _EARLIER)

    def add_page(self, url: str, title: str, wanted_path: str, content: bytes) -> None:
        """A file that has not changed is left alone, so that tools which watch the folder pass it over."""
        path, name = self.free_path(wanted_path), str(len(self.pages))
        self.pages.append((url, title, path))
        if not (self._folder / path).exists():
            self._added.append((name, path))
        elif (self._folder / path).read_bytes() != content:
            self._changed[path] = name
        else:
            return
        (self.path / name).write_bytes(content)

    def new_file(self, name: str) -> Path:
        """Where to write a file that goes beside the index."""
        self._files.append(name)
        return self.path / name

    def commit(self) -> None:
        """All that needs room on the disk is written before the index changes."""
        write_index(self.path / _NEXT, self.pages)
        shutil.copyfile(self.path / _NEXT, self.path / INDEX)
        for name, path in self._added:
            (self._folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).replace(self._folder / path)
        if self._changed:
            self._replace_changed()
        for name in (INDEX, *self._files):
            earlier = self._folder / name
            if not (earlier.exists() and filecmp.cmp(earlier, self.path / name, shallow=False)):
                (self.path / name).replace(earlier)
        if self._changed:
            time.sleep(_GRACE_SECONDS)  # for a reader that has just opened the interim index

    def _replace_changed(self) -> None:
        """Files cannot be replaced all at once, so meanwhile the index names their copies in the draft."""
        interim = (
            (url, title, f"{self.path.name}/{self._changed[path]}" if path in self._changed else path)
            for url, title, path in self.pages
        )
        write_index(self.path / _INTERIM, interim)
        for name in self._changed.values():
            try:
                (self.path / f"{name}.copy").hardlink_to(self.path / name)
            except OSError:  # the file system has no hard links
                shutil.copyfile(self.path / name, self.path / f"{name}.copy")
        (self.path / _INTERIM).replace(self._folder / INDEX)
        for path, name in self._changed.items():
            (self.path / f"{name}.copy").replace(self._folder / path)

    def free_path(self, path: str) -> str:
        """The path, with `~` added to each name that the user has taken for a file or a link. No page's has one."""
        *folders, last = path.removesuffix(".md").split("/")
        free = ""
        for name in folders:
            free += name
            while (place := self._folder / free).is_symlink() or (not place.is_dir() and place.exists()):
                free += "~"
            free += "/"
        free += last
        while is_taken(place := self._folder / f"{free}.md"):
            if f"{free}.md" in self._replaceable and place.is_file() and not place.is_symlink():
                break
            free += "~"
        return f"{free}.md"


@contextmanager
def drafting(folder: Path) -> Iterator[Draft]:
    """However the block ends, arpent's pages that the index does not name are then deleted."""
    with _alone_in(folder), DiskSpillStore() as spill:
        try:
            yield Draft(folder, spill)
        finally:
            _sweep(folder, spill)


def index_line(url: str, title: str, path: str | None) -> bytes:
    return json.dumps({"url": url, "title": title, "path": path}, ensure_ascii=False).encode() + b"\n"


def write_index(path: Path, pages: Iterable[tuple[str, str, str]]) -> None:
    with path.open("wb") as file:
        file.writelines(index_line(*page) for page in pages)


def _sweep(folder: Path, spill: SpillStore) -> None:
    listed = spill.keys(path for _, path in pages_in(folder / INDEX))
    if any(path.startswith(DRAFT) for path in listed):
        return  # the interim index stands, and needs its draft
    for url, path in _journaled(folder):
        if path not in listed and holds_page(folder, path, url):
            (folder / path).unlink()
            with suppress(OSError):  # it holds something else
                for parent in Path(path).parents[:-1]:
                    (folder / parent).rmdir()
    for draft in drafts_in(folder):
        with os.scandir(draft) as entries:  # `rmtree` would first list every page
            for entry in entries:
                Path(entry).unlink()
        draft.rmdir()


def _journaled(folder: Path) -> Iterator[tuple[str, str]]:
    for draft in drafts_in(folder):
        for index in (_EARLIER, _NEXT):
            yield from pages_in(draft / index)


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Waits for any other writer, such as an export beside a run. Windows cannot lock a folder."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems cannot either
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
