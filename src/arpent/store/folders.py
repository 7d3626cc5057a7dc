"""A product's folder: one Markdown file a page, `pages.jsonl`, `llms.txt` and `status.json`."""

import ctypes
import filecmp
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from arpent.model.errors import InputError, StorageError
from arpent.model.products import Resolution, SavedPage
from arpent.model.scratch import Queue
from arpent.store import llms_files
from arpent.store.files import expanded, replacing
from arpent.store.page_paths import PagePaths
from arpent.store.scratch import DiskScratch

_INDEX, _STATUS, _LIST = "pages.jsonl", "status.json", "listed.jsonl"
_CONTENTS, _FULL = "llms.txt", "llms-full.txt"
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def prepare_output(out: Path, keys: Iterable[str]) -> Path:
    """Check, before any request, that each product's folder can be written and holds nothing of anyone else's."""
    out = expanded(out).absolute()
    try:
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
        folders = [out / key for key in keys]
        foreign = next((folder for folder in folders if folder.exists() and not _is_ours(folder)), None)
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise StorageError(f"The folder {out} cannot be written: {cause}. Give another with --out.") from None
    if foreign:
        raise InputError(f"{foreign} exists, is not a harvest, and would be replaced. Move it, or give another --out.")
    return out


def count_pages(folder: Path) -> int:
    """How many pages an earlier harvest left there."""
    with _reported(folder):
        if not folder.exists() and _aside(folder, "old").is_dir():  # a run was killed between its two renames
            _aside(folder, "old").rename(folder)
        return sum(entry.name.endswith(".md") for entry in _files_in(folder))


def write_folder(folder: Path, result: Resolution, pages: Iterable[SavedPage], *, llms_full: bool) -> None:
    """Build it beside its place, then swap it in: a reader sees the old harvest or the new, never a mix."""
    folder = folder.resolve()
    draft = _aside(folder, "new")
    try:
        with _reported(folder):
            _remove(draft)
            draft.mkdir(parents=True)
            if llms_full or (folder / _FULL).exists():
                pages = _through_full_text(draft / _FULL, result, pages)
            has_earlier = folder.exists()
            for path, parts in _files(result, pages):
                (draft / path).parent.mkdir(parents=True, exist_ok=True)
                with (draft / path).open("wb") as file:
                    file.writelines(parts)
                if has_earlier:
                    _reuse(folder / path, draft / path)
            write_status(draft, result)
            _swap(draft, folder)
    finally:
        _remove(draft)


def write_archive(file: BinaryIO, name: str, result: Resolution, pages: Iterable[SavedPage]) -> None:
    """The same folder, as a zip file."""
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for path, parts in _files(result, pages):
            archive.writestr(f"{name}/{path}", b"".join(parts))
        status = asdict(replace(result, folder=None, pages_kept=0))
        archive.writestr(f"{name}/{_STATUS}", json.dumps(status, ensure_ascii=False, indent=2) + "\n")


def write_status(folder: Path, result: Resolution) -> None:
    with _reported(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / _STATUS) as file:
            file.write(json.dumps(asdict(result), ensure_ascii=False, indent=2).encode() + b"\n")
        (folder / _INDEX).open("ab").close()


def write_list(folder: Path, result: Resolution, pages: Iterable[SavedPage]) -> None:
    """The pages' addresses alone. Beside an earlier harvest they get a file of their own, and nothing else changes."""
    if not result.pages_kept:
        write_status(folder, result)
    with replacing(folder / (_LIST if result.pages_kept else _INDEX)) as file:
        file.writelines(_line({"url": page.url, "title": page.title, "path": None}) for page in pages)


def _files(result: Resolution, pages: Iterable[SavedPage]) -> Iterator[tuple[str, Iterable[bytes]]]:
    """Each file's path and its parts, which must be read before the next file is asked for."""
    with DiskScratch() as scratch:
        paths = PagePaths(scratch)
        index: Queue[tuple[str, str, str]] = scratch.queue()
        for page in pages:
            index.append((page.url, page.title, path := paths.path_for(page.url)))
            yield path, [_with_front_matter(page).encode()]
        yield _INDEX, (_line({"url": url, "title": title, "path": path}) for url, title, path in index)
        yield _CONTENTS, map(str.encode, llms_files.contents(result, index, scratch))


def _through_full_text(path: Path, result: Resolution, pages: Iterable[SavedPage]) -> Iterator[SavedPage]:
    with path.open("wb") as file:
        file.write(llms_files.opening(result).encode())
        for page in pages:
            file.write(llms_files.whole_page(page).encode())
            yield page


def _reuse(earlier: Path, path: Path) -> None:
    """A file that has not changed keeps its date, so that tools which watch the folder pass it over."""
    with suppress(OSError):  # it is new, or the file system has no hard links
        if not earlier.is_symlink() and filecmp.cmp(earlier, path, shallow=False):
            _aside(path, "link").hardlink_to(earlier)
            _aside(path, "link").replace(path)


def _is_ours(folder: Path) -> bool:
    return folder.is_dir() and ((folder / _INDEX).is_file() or all(path.name == _STATUS for path in folder.iterdir()))


def _aside(folder: Path, which: str) -> Path:
    return folder.with_name(f".{folder.name}.{which}")


def _line(record: dict[str, str | None]) -> bytes:
    return json.dumps(record, ensure_ascii=False).encode() + b"\n"


def _with_front_matter(page: SavedPage) -> str:
    # A JSON string is a YAML string too, whatever it holds.
    url, title = (json.dumps(text, ensure_ascii=False) for text in (page.url, page.title))
    return f"---\nurl: {url}\ntitle: {title}\n---\n\n{page.markdown}"


def _swap(draft: Path, folder: Path) -> None:
    exchange = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    if exchange and exchange(_AT_FDCWD, bytes(draft), _AT_FDCWD, bytes(folder), _RENAME_EXCHANGE) == 0:
        return
    old = _aside(folder, "old")
    _remove(old)
    if folder.exists():
        folder.rename(old)
    draft.rename(folder)
    _remove(old)


def _files_in(folder: Path | str) -> Iterator[os.DirEntry[str]]:
    """One at a time, and through no link. `os.walk` and `rmtree` first list a folder, which may hold every page."""
    with suppress(FileNotFoundError, NotADirectoryError, PermissionError), os.scandir(folder) as entries:
        for entry in entries:
            yield from _files_in(entry.path) if entry.is_dir(follow_symlinks=False) else [entry]


def _remove(folder: Path) -> None:
    with suppress(OSError):
        for entry in () if folder.is_symlink() else _files_in(folder):
            Path(entry).unlink()
    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _reported(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"{folder} cannot be written: {error.strerror}. An earlier harvest there is kept. Free some space, "
            "or give another --out."
        ) from None
