"""Fetches an OpenAPI description with the files that it refers to, and reads its operations."""

import re
from dataclasses import dataclass, replace

from arpent.core import limits
from arpent.core.messages import Message
from arpent.core.tasks import together
from arpent.core.urls import normalise
from arpent.harvests.crawl.reading import ParsedPage, finished
from arpent.harvests.crawl.visits import Visit
from arpent.harvests.fetch.access import MANIFEST
from arpent.harvests.fetch.page_cache import unreadable
from arpent.harvests.models.findings import Cause, Obstacle
from arpent.harvests.models.manifests import Description
from arpent.harvests.run.services import Services

FILES = 5000
_AT_ONCE = 6
_MAY_NAME_A_FILE = re.compile(r"""\$ref["']?\s*:\s*["']?[^\s"'#]""")  # saves parsing a large description twice


@dataclass(frozen=True, slots=True)
class Parts:
    """The pages that one file gives. With a part of it `lost`, some may be missing and others shorter."""

    pages: list[ParsedPage]
    lost: Obstacle | None = None

    def visit_of(self, page: ParsedPage) -> Visit:
        return Visit(page, lost_frame=self.lost)


async def visit_description(services: Services, description: Description) -> Parts | Obstacle:
    url, text = description.url, description.text
    try:
        if text is None:
            response = await services.access.get(url, MANIFEST)
            if obstacle := await services.access.obstacle_in(response):
                return obstacle
            if response.cut:
                return Obstacle(Cause.CUT_SHORT, url)
            text, base = response.text() if response.ok else "", response.final_url
        else:
            base = url
        files, lost = await _referred_files(services, base, text)
        read = await services.parsers.call(_read_operations, url, text, base, files)
        return replace(read, lost=lost or read.lost)
    except Exception as error:  # noqa: BLE001
        return unreadable(url, error)


async def _referred_files(services: Services, url: str, text: str) -> tuple[dict[str, str], Obstacle | None]:
    """Gives the text of each file, which is fetched once however the references loop, and the first that was lost."""
    files: dict[str, str] = {}
    lost: list[Obstacle] = []
    waiting = await services.parsers.call(_files_named, url, text) if _MAY_NAME_A_FILE.search(text) else []
    asked, size = {url, *waiting}, len(text)
    while waiting:
        if len(asked) > FILES or size > limits.MANIFEST_BYTES:
            most = Message("over {count} files, or {size} MiB", count=FILES, size=limits.MANIFEST_BYTES // limits.MIB)
            return files, Obstacle(Cause.TOO_LARGE, url, most)
        wave, waiting = waiting[:_AT_ONCE], waiting[_AT_ONCE:]
        for file, found in zip(wave, await together(_fetch(services, url, each) for each in wave), strict=True):
            if isinstance(found, Obstacle):
                lost.append(found)
                continue
            files[file], size = found, size + len(found)
            new = [each for each in await services.parsers.call(_files_named, file, found) if each not in asked]
            asked.update(new)
            waiting += new
    return files, next(iter(lost), None)


async def _fetch(services: Services, root: str, url: str) -> str | Obstacle:
    if normalise(url) is None:
        return _broken(root, url)
    response = await services.access.get(url, MANIFEST)
    if obstacle := await services.access.obstacle_in(response):
        return obstacle
    if not response.ok:
        return Obstacle(Cause.NOT_FOUND, url, response.outcome)
    return Obstacle(Cause.CUT_SHORT, url) if response.cut else response.text()


def _broken(url: str, reference: str) -> Obstacle:
    return Obstacle(Cause.DAMAGED, url, Message("its reference {name} leads nowhere", name=repr(reference[:200])))


# These two run in a parser's process. They load YAML, which most products do not need.


def _files_named(url: str, text: str) -> list[str]:
    from arpent.harvests.convert.openapi.references import files_named

    return files_named(url, text)


def _read_operations(url: str, text: str, base: str, files: dict[str, str]) -> Parts:
    from arpent.harvests.convert.openapi.descriptions import pages_of
    from arpent.harvests.convert.openapi.references import join_files
    from arpent.harvests.convert.openapi.source import load

    root = load(text)
    if root is None:
        return Parts([])
    broken = join_files(root, base, files)
    pages = pages_of(root, url, len(text) + sum(map(len, files.values())))
    return Parts(list(map(finished, pages)), _broken(url, broken) if broken else None)
