"""A product's folder: one Markdown file a page, `pages.jsonl`, `llms.txt` and `status.json`, beside its user's own."""

import json
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from arpent.core.errors import InputError, StorageError
from arpent.core.files import expanded, replacing
from arpent.core.messages import Flag, Message, sentences
from arpent.core.spill_store import Queue
from arpent.db.spill_store import DiskSpillStore
from arpent.harvests.models.products import Resolution, SavedPage, Target
from arpent.harvests.output import llms_files
from arpent.harvests.output.drafts import drafting, index_line
from arpent.harvests.output.offline import OfflineCopy, drop_images
from arpent.harvests.output.own_files import (
    CONTENTS,
    FULL,
    INDEX,
    LIST,
    MADE,
    STATUS,
    is_harvest,
    is_taken,
    mark_as_made,
    may_write,
    pages_in,
    read_status,
)
from arpent.harvests.output.page_paths import PagePaths


def prepare_output(out: Path, products: Iterable[Target]) -> Path:
    """Check, before any request, that each product's folder can be written and is that product's."""
    out = expanded(out).absolute()
    try:
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
        for product in products:
            _check(out / product.key, product)
    except OSError as error:
        cause = Message("it is a file") if isinstance(error, FileExistsError) else error.strerror
        message = Message("The folder {path} cannot be written: {cause}.", path=str(out), cause=cause)
        raise StorageError(sentences(message, Message("Give another with {option}.", option=Flag("out")))) from None
    return out


def holds_another(folder: Path, product: Target) -> bool:
    """Whether its status names another place or edition, as it may when two databases share one `--out`."""
    try:
        status = read_status(folder) or {}
    except OSError:
        return False
    place, edition = status.get("place"), (status.get("asked_lang") or "", status.get("asked_version") or "")
    return bool(place) and (product.place not in (None, place) or product.edition != edition)


def count_pages(folder: Path) -> int:
    """How many pages an earlier harvest left there."""
    with reported(folder):
        return sum((folder / path).is_file() for _, path in pages_in(folder / INDEX))


def write_folder(
    folder: Path, result: Resolution, pages: Iterable[SavedPage], *, llms_full: bool, offline: OfflineCopy | None = None
) -> Resolution:
    """A reader of the index sees the old harvest or the new, never a mix. Gives the result that it wrote."""
    with reported(folder), _made(folder), drafting(folder) as draft, DiskSpillStore() as spill:
        wanted = [CONTENTS, FULL] if llms_full or (is_taken(folder / FULL) and may_write(folder / FULL)) else [CONTENTS]
        users = [name for name in wanted if not may_write(folder / name)]
        warnings = (
            Message("{path} was not written by arpent, so it is left as it is.", path=str(folder / name))
            for name in users
        )
        result = replace(result, warnings=tuple(dict.fromkeys((*result.warnings, *warnings))))
        draft.new_file(STATUS).write_bytes(_status(result))
        if FULL in wanted and FULL not in users:
            pages = _through_full_text(draft.new_file(FULL), result, pages)
        paths = PagePaths(spill)
        for page in offline.relinked(pages, draft.free_path) if offline else pages:
            draft.add_page(page.url, page.title, paths.path_for(page.url), _with_front_matter(page, result))
        if CONTENTS not in users:
            with draft.new_file(CONTENTS).open("wb") as file:
                file.writelines(map(str.encode, llms_files.contents(result, draft.pages, spill)))
        draft.commit()
        _delete_own(folder, LIST)
        drop_images(folder, offline.image_names if offline else ())
    return result


def write_archive(
    file: BinaryIO, name: str, result: Resolution, pages: Iterable[SavedPage], offline: OfflineCopy | None = None
) -> None:
    """The same folder, as a zip file."""
    with ZipFile(file, "w", ZIP_DEFLATED) as archive, DiskSpillStore() as spill:
        paths = PagePaths(spill)
        index: Queue[tuple[str, str, str]] = spill.queue()
        for image in offline.files() if offline else ():
            archive.write(image, f"{name}/{image.parent.name}/{image.name}")
        for page in offline.relinked(pages) if offline else pages:
            index.append((page.url, page.title, path := paths.path_for(page.url)))
            archive.writestr(f"{name}/{path}", _with_front_matter(page, result))
        archive.writestr(f"{name}/{INDEX}", b"".join(index_line(*page) for page in index))
        archive.writestr(f"{name}/{CONTENTS}", "".join(llms_files.contents(result, index, spill)))
        archive.writestr(f"{name}/{STATUS}", _status(replace(result, folder=None)))


def write_status(folder: Path, result: Resolution) -> None:
    with reported(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / STATUS) as file:
            file.write(_status(result))
        (folder / INDEX).open("ab").close()


def write_list(folder: Path, result: Resolution, pages: Iterable[SavedPage]) -> None:
    """The pages' addresses alone. Beside an earlier harvest they get a file of their own, and nothing else changes."""
    path = folder / (LIST if count_pages(folder) else INDEX)
    if not may_write(path):
        raise _in_the_way(Message("{path} was not written by arpent, and would be replaced.", path=str(path)))
    if path.name == INDEX:
        write_status(folder, result)
    with replacing(path) as file:
        file.writelines(index_line(page.url, page.title, None) for page in pages)


def clear_folder(folder: Path, product: Target) -> None:
    """Delete the files that arpent wrote for this product, and the folder if that empties it."""
    try:
        if not is_harvest(folder) or holds_another(folder, product):
            return
        with drafting(folder):
            _delete_own(folder, INDEX)
        for name in (LIST, CONTENTS, FULL, STATUS):
            _delete_own(folder, name)
        drop_images(folder)
    except OSError as error:
        message = Message("The files in {path} cannot be deleted: {cause}.", path=str(folder), cause=error.strerror)
        raise StorageError(sentences(message, Message("Make it writable, or move it, then try again."))) from None
    with suppress(OSError):
        (folder / MADE).rmdir()
    try:
        folder.rmdir()
    except OSError:
        with suppress(OSError):
            mark_as_made(folder)  # so that a later harvest may come back beside the user's files


def _check(folder: Path, product: Target) -> None:
    if is_taken(folder) and not is_harvest(folder):
        raise _in_the_way(Message("{path} exists, and is not a harvest that arpent made.", path=str(folder)))
    if holds_another(folder, product):
        raise _in_the_way(Message("{path} holds the harvest of another product.", path=str(folder)))


def _in_the_way(message: Message) -> InputError:
    return InputError(sentences(message, Message("Move it, or give another {option}.", option=Flag("out"))))


def _delete_own(folder: Path, name: str) -> None:
    if may_write(folder / name):
        (folder / name).unlink(missing_ok=True)


def _through_full_text(path: Path, result: Resolution, pages: Iterable[SavedPage]) -> Iterator[SavedPage]:
    with path.open("wb") as file:
        file.write(llms_files.opening(result).encode())
        for page in pages:
            file.write(llms_files.whole_page(page).encode())
            yield page


def _status(result: Resolution) -> bytes:
    return json.dumps(asdict(result), ensure_ascii=False, indent=2).encode() + b"\n"


def _with_front_matter(page: SavedPage, result: Resolution) -> bytes:
    fields = {"url": page.url, "title": page.title, "lang": result.language_of(page), "version": result.version}
    # A JSON string is a YAML string too, whatever it holds.
    lines = "".join(f"{name}: {json.dumps(value, ensure_ascii=False)}\n" for name, value in fields.items())
    return f"---\n{lines}---\n\n{page.markdown}".encode()


@contextmanager
def _made(folder: Path) -> Iterator[None]:
    """Makes the folder, and takes it away again if the block leaves it empty."""
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def reported(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = Message("{path} cannot be written: {cause}.", path=str(folder), cause=error.strerror)
        way_out = Message(
            "An earlier harvest there is kept. Free some space, or give another {option}.", option=Flag("out")
        )
        raise StorageError(sentences(message, way_out)) from None
