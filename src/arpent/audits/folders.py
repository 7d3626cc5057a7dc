"""Totals pages by the folders of their paths."""

from collections.abc import Iterable

from arpent.audits.models.folders import MAX_FOLDER_DEPTH, Folder
from arpent.core.urls import fold_escapes

PageFigures = tuple[str, bool, int, int, int | None]  # its path, whether it is indexable, its issues, errors and clicks


def folder_tree(paths: Iterable[str], pages: Iterable[PageFigures]) -> list[Folder]:
    """Lists each folder that `paths` have before those in it, and the largest of these first.

    `/blog` counts in `/blog/`. A path such as `/blog/post/` is a page and no folder, unless other pages are under it.
    """
    names = {name for path in paths for name in _above(fold_escapes(path))}
    folders = {name: Folder(name, name.count("/") - 1) for name in names}
    for written, indexable, issues, errors, clicks in pages:
        path = fold_escapes(written)
        for name in names.intersection((*_above(path), f"{path.removesuffix('/')}/")):
            folder = folders[name]
            folder.pages += 1
            folder.indexable += indexable
            folder.issues += issues
            folder.errors += errors
            if clicks is not None:
                folder.clicks = (folder.clicks or 0) + clicks

    def place(folder: Folder) -> list[tuple[int, str]]:
        return [(-folders[path].pages, path) for path in (*_above(folder.path), folder.path)]

    return sorted(folders.values(), key=place)


def largest_folders(folders: list[Folder], count: int) -> list[Folder]:
    """Keeps those with most pages, in their order. A folder is never kept without those above it."""
    kept = {each.path for each in sorted(folders, key=lambda each: (-each.pages, each.depth))[:count]}
    return [each for each in folders if each.path in kept]


def _above(path: str) -> list[str]:
    """Gives the folders that hold a path, from the root down."""
    names = path.removesuffix("/").split("/")[:-1][: MAX_FOLDER_DEPTH + 1] or [""]
    return ["/".join(names[:end]) + "/" for end in range(1, len(names) + 1)]
