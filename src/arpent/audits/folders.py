"""Totals pages by the folders of their paths."""

from collections.abc import Iterable

from arpent.audits.models.folders import MAX_FOLDER_DEPTH, Folder

PageFigures = tuple[str, bool, int, int, int | None]  # its path, whether it is indexable, its issues, errors and clicks


def folder_tree(pages: Iterable[PageFigures], depth: int | None = None) -> list[Folder]:
    """Lists each folder before those in it, and the largest of these first.

    `/blog` counts in `/blog/`. A path such as `/blog/post/` is a page and no folder, unless other pages are under it.
    """
    folders: dict[str, Folder] = {}
    paths: list[PageFigures] = []
    for page in pages:
        paths.append(page)
        for level, path in enumerate(_above(page[0])):
            if path not in folders:
                folders[path] = Folder(path, level)
    for path, indexable, issues, errors, clicks in paths:
        own = f"{path.rstrip('/')}/"
        for name in folders.keys() & {*_above(path), own}:
            folder = folders[name]
            folder.pages += 1
            folder.indexable += indexable
            folder.issues += issues
            folder.errors += errors
            if clicks is not None:
                folder.clicks = (folder.clicks or 0) + clicks
    shown = (folder for folder in folders.values() if depth is None or folder.depth <= depth)

    def place(folder: Folder) -> list[tuple[int, str]]:
        return [(-folders[path].pages, path) for path in (*_above(folder.path), folder.path)]

    return sorted(shown, key=place)


def _above(path: str) -> list[str]:
    """Gives the folders that hold a path, from the root down."""
    names = path.rstrip("/").split("/")[:-1][: MAX_FOLDER_DEPTH + 1] or [""]
    return ["/".join(names[:end]) + "/" for end in range(1, len(names) + 1)]
