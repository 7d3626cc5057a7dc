"""A product's folder that can be read with no network: its links lead to its own files, and its images are in it."""

import posixpath
import re
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from arpent.core.files import replacing
from arpent.core.spill_store import Queue, SpillStore
from arpent.core.urls import fold_escapes
from arpent.harvests.models.images import OFFLINE_BYTES, OFFLINE_IMAGES, Image, ImageCounts
from arpent.harvests.models.products import SavedPage
from arpent.harvests.output.links import images_of, rewrite_links
from arpent.harvests.output.own_files import image_folder, image_name, is_taken, own_images
from arpent.harvests.output.page_paths import PagePaths

FetchImages = Callable[[Iterable[str], Callable[[str, Image], bool]], None]

_SAME_PAGE = re.compile(r"^https?://(?:www\.)?|(?:/index)?(?:\.html?|\.mdx?)?/?(?=\?|#|$)")


class OfflineCopy:
    """Saves the images first, and then rewrites each page as the folder is written."""

    def __init__(self, folder: Path, spill: SpillStore) -> None:
        self._spill, self._images = spill, image_folder(folder)
        self._urls: Queue[str] = spill.queue()
        self._wanted = spill.mapping()  # from an image's address to the name of its file, which is empty if it has none
        self._bytes = 0

    def save_images(self, pages: Iterable[SavedPage], fetch: FetchImages) -> ImageCounts:
        """An image that fails now keeps the copy that an earlier export saved, if there is one."""
        earlier = {path.name.partition("-")[0]: path.name for path in own_images(self._images)}
        for page in pages:
            self._urls.append(page.url)
            self._wanted.update((url, earlier.get(_digest(url), "")) for url in images_of(page))
        fetched: dict[str, str] = {}
        urls = list(islice(self._wanted, OFFLINE_IMAGES))
        fetch(urls, lambda url, image: self._keep(url, image, fetched))
        self._wanted.update(fetched)
        saved = sum(map(bool, self._wanted.values()))
        return ImageCounts(saved, len(self._wanted) - saved)

    def relinked(self, pages: Iterable[SavedPage], free: Callable[[str], str] = str) -> Iterator[SavedPage]:
        """`free` gives the path that a page gets when a file of the user's has the one that it wants."""
        namer, paths = PagePaths(self._spill), self._spill.mapping()
        for url in self._urls:
            paths[url] = free(namer.path_for(url))
            paths.setdefault(_loosely(url), paths[url])
            paths.setdefault(_loosely(url.partition("#")[0]), paths[url])

        def relink(page: SavedPage) -> SavedPage:
            def rewrite(url: str, fragment: str, is_image: bool) -> str | None:
                path: str | None
                if name := self._wanted.get(url):  # a link to an image often stands around it
                    path = f"{self._images.name}/{name}"
                elif is_image:
                    return None
                elif fragment and (path := paths.get(_loosely(f"{url}#{fragment}"))):
                    fragment = ""  # it was the page's own route
                elif fragment.startswith(("/", "!")) or not (path := paths.get(url) or paths.get(_loosely(url))):
                    return None
                relative = posixpath.relpath(f"/{path}", posixpath.dirname(f"/{paths[page.url]}"))
                return quote(relative) + f"#{fragment}" * bool(fragment)

            return replace(page, markdown=rewrite_links(page, rewrite))

        return map(relink, pages)

    def files(self) -> Iterator[Path]:
        return (self._images / name for name in self._wanted.values() if name)

    @property
    def image_names(self) -> Container[str]:
        return self._spill.keys(self._wanted.values())

    def _keep(self, url: str, image: Image, fetched: dict[str, str]) -> bool:
        self._bytes += len(image.content)
        if self._bytes > OFFLINE_BYTES:
            return False
        path = self._images / image_name(_digest(url), image.content, image.extension)
        if not is_taken(path):
            self._images.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                file.write(image.content)
        fetched[url] = path.name  # if the user has retouched the file, theirs stays
        return True


def drop_images(folder: Path, used: Container[str] = ()) -> None:
    """Deletes the images that an offline copy saved, and that no page shows now."""
    images = image_folder(folder)
    unused = [path for path in own_images(images) if path.name not in used]
    for path in unused:
        path.unlink()
    if unused:
        with suppress(OSError):  # it holds something else
            images.rmdir()


def _digest(url: str) -> str:
    return sha256(url.encode()).hexdigest()[:16]


def _loosely(url: str) -> str:
    """Gives what the spellings of one page's address share: `a/`, `a`, `a.html` and `a/index.html`."""
    return _SAME_PAGE.sub("", fold_escapes(url))
