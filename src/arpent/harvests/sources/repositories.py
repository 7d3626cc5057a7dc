"""Harvests a GitHub or GitLab repository, or a folder in one, from one archive."""

from collections.abc import Sequence
from tempfile import TemporaryFile
from typing import IO
from urllib.parse import quote, urlencode

from arpent.core.messages import Message
from arpent.core.responses import Response
from arpent.core.text import one_line
from arpent.db.threads import run_shielded
from arpent.harvests.models.findings import Cause, Obstacle
from arpent.harvests.run.services import Services
from arpent.harvests.sources import archives
from arpent.harvests.sources.files import FilePages
from arpent.harvests.sources.targets import Repository
from arpent.harvests.sources.trees import MARKUP, is_documentation
from arpent.http.transport import Request, Sink

ARCHIVE_BYTES = 500_000_000
DEFAULT_BRANCH = "HEAD"

_SECONDS = 600.0
_STEPS_OF_A_BRANCH = 3


async def harvest_repository(
    services: Services, files: FilePages, repository: Repository, tags: Sequence[str], *, needs_tag: bool
) -> str | Obstacle:
    """Saves its documentation, and gives the revision that was read: the first of `tags` that exists, else its own."""
    tree = repository.tree or (DEFAULT_BRANCH,)
    splits = (("/".join(tree[:at]), "/".join(tree[at:])) for at in range(1, min(len(tree), _STEPS_OF_A_BRANCH) + 1))
    with TemporaryFile() as archive:
        for revision, path in (*((tag, "/".join(tree[1:])) for tag in tags), *(() if needs_tag else splits)):
            async with services.log.stage("manifest") as stage:
                response = await _download(services, _archive_url(services, repository, revision, path), archive)
                stage.saw(response, "found" if response.ok else "absent", manifest="repository")
            if response.status == 404:
                continue
            if response.cut:
                return files.too_large(repository.url, ARCHIVE_BYTES)
            if obstacle := await services.access.obstacle_in(response):
                return obstacle
            if not response.ok:
                return Obstacle(Cause.REFUSED, response.final_url, response.outcome)
            async with services.log.stage("crawl"):
                return await _read(services, files, repository, archive, revision, path) or revision
    return Obstacle(Cause.NOT_FOUND, repository.url)


def _archive_url(services: Services, repository: Repository, revision: str, path: str) -> str:
    if repository.is_on_github:
        return f"{services.settings.github_archives_url.rstrip('/')}/{repository.project}/tar.gz/{quote(revision)}"
    query = urlencode({"sha": revision} | ({"path": path} if path else {}))
    return f"{repository.origin}/api/v4/projects/{quote(repository.project, safe='')}/repository/archive.tar.gz?{query}"


async def _download(services: Services, url: str, archive: IO[bytes]) -> Response:
    def open_sink(_: str) -> Sink:
        archive.seek(0)
        archive.truncate()
        return lambda part: archive.write(part) >= 0

    request = Request(ARCHIVE_BYTES, _SECONDS, {"Accept": "*/*"}, is_api=True, open_sink=open_sink)
    return await services.access.get(url, request)


async def _read(
    services: Services, files: FilePages, repository: Repository, archive: IO[bytes], revision: str, asked: str
) -> Obstacle | None:
    folder = f"{asked}/" if asked else ""

    def is_wanted(path: str) -> bool:
        is_inside = path.startswith(folder) and is_documentation(path[len(folder) :], asked.rpartition("/")[2], MARKUP)
        return is_inside or (path == asked and path.lower().endswith(MARKUP))

    with TemporaryFile() as copies:
        found = await run_shielded(archives.unpack, archive, copies, is_wanted)
        if found.fault:
            detail = Message("once unpacked") if found.fault == Cause.TOO_LARGE else Message("its archive")
            return Obstacle(found.fault, repository.url, detail)
        if found.outside:
            shown = one_line(ascii(found.outside[:100]))
            files.warnings.append(
                Message("The archive has paths outside itself, such as {path}. They were not read.", path=shown)
            )

        def contents(path: str) -> bytes:
            start, size = found.places[path]
            copies.seek(start)
            return copies.read(size)

        root, before = repository.view("blob", f"{revision}/"), files.counts.saved
        try:
            await files.read_all(root, files.choose(root, found.places), contents)
        finally:
            if files.counts.saved > before:
                files.roots[repository.view("blob", f"{revision}/{asked if asked in found.places else folder}")] = (
                    "repository"
                )
    return None
