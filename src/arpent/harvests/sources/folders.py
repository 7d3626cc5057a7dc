"""Harvests a folder of this machine, or one file. Only a run that a user starts here may call it."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from arpent.core import limits
from arpent.core.messages import Message
from arpent.db.threads import run_shielded
from arpent.harvests.models.findings import Cause, Obstacle
from arpent.harvests.output.own_files import INDEX, STATUS
from arpent.harvests.sources.files import FilePages
from arpent.harvests.sources.pdfs import PDF_BYTES, PdfHarvest
from arpent.harvests.sources.trees import HTML, MARKUP, is_documentation, is_other_folder, url_of

ENTRIES = 500_000
_ENDINGS = (*MARKUP, *HTML, ".pdf")


@dataclass(slots=True)
class _Walk:
    paths: list[str] = field(default_factory=list)
    closed: list[Obstacle] = field(default_factory=list)  # the folders that cannot be listed
    links_out: list[str] = field(default_factory=list)
    is_too_large: bool = False


async def harvest_folder(files: FilePages, pdfs: PdfHarvest, given: Path) -> Obstacle | None:
    """Saves its documentation, or says why it cannot be read at all."""
    is_file = await run_shielded(os.path.isfile, given)
    folder = given.parent if is_file else given
    root, place = folder.as_uri().rstrip("/") + "/", given.as_uri()
    if is_file and not given.name.lower().endswith((*_ENDINGS, "readme", ".txt")):
        return Obstacle(Cause.NOT_A_PAGE, place)
    walk = _Walk([given.name]) if is_file else await run_shielded(_walk, folder)
    if walk.is_too_large:
        return Obstacle(Cause.TOO_LARGE, place, Message("over {count} files", count=ENTRIES))
    if walk.links_out:
        warning = Message(
            "Symbolic links that lead out of the folder were not followed, such as {url}.",
            url=url_of(root, walk.links_out[0]),
        )
        files.warnings.append(warning)
    for obstacle in walk.closed:
        files.lose(obstacle.url, obstacle)
        files.account_for(lambda file, closed=obstacle.url: file.startswith(f"{closed}/"), obstacle)  # type: ignore[misc]
    if not walk.paths and files.writer.history.size:  # as a disk that is not mounted looks
        return Obstacle(Cause.EMPTY, place)

    def contents(path: str, most: int = limits.DOCUMENT_BYTES) -> bytes | Obstacle:
        try:
            with (folder / path).open("rb") as file:
                data = file.read(most + 1)
        except OSError as error:
            return Obstacle(Cause.FILE_CLOSED, url_of(root, path), str(error.strerror))
        return files.too_large(url_of(root, path), most) if len(data) > most else data

    paths = files.choose(root, walk.paths)
    try:
        await files.read_all(root, [path for path in paths if not _is_pdf(path)], contents)
        for path in filter(_is_pdf, paths):
            if not files.is_full():
                await pdfs.take(url_of(root, path), await run_shielded(contents, path, PDF_BYTES))
    finally:
        if files.counts.saved:
            files.roots[place if is_file else root] = "folder"
    return None


def _is_pdf(path: str) -> bool:
    return path.lower().endswith(".pdf")


def _walk(folder: Path) -> _Walk:
    found, real, count = _Walk(), folder.resolve(), 0

    def note_closed(error: OSError) -> None:
        found.closed.append(Obstacle(Cause.FILE_CLOSED, Path(error.filename).as_uri(), str(error.strerror)))

    for parent, folders, names in os.walk(folder, onerror=note_closed):  # it enters no symbolic link
        here = Path(parent)
        above = "" if here == folder else f"{here.relative_to(folder).as_posix()}/"
        count += len(folders) + len(names)
        if count > ENTRIES:
            return _Walk(is_too_large=True)
        if above and ({INDEX, STATUS} <= set(names) or "pyvenv.cfg" in names):  # a harvest, or Python's packages
            folders.clear()
            continue
        folders[:] = [name for name in folders if not is_other_folder(above + name, folder.name)]
        for name in (*folders, *(name for name in names if is_documentation(above + name, folder.name, _ENDINGS))):
            if os.path.islink(here / name) and not Path(os.path.realpath(here / name)).is_relative_to(real):  # noqa: PTH114
                found.links_out.append(above + name)
            elif os.path.isfile(here / name):  # noqa: PTH113  a pipe would never end
                found.paths.append(above + name)
    return found
