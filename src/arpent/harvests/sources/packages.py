"""Asks deps.dev where a package's documentation, home page and repository are."""

import re
from dataclasses import dataclass
from urllib.parse import quote

from arpent.core import limits
from arpent.core.messages import Message
from arpent.core.redaction import without_secrets
from arpent.core.responses import Response
from arpent.core.urls import normalise
from arpent.harvests.models.findings import Conclusion
from arpent.harvests.models.products import Verdict
from arpent.harvests.platforms.values import dig, json_in, list_in, text_in
from arpent.harvests.run.log import Stage
from arpent.harvests.run.services import Services
from arpent.harvests.sources.targets import Package, Repository, read_repository
from arpent.http.transport import Request

_REQUEST = Request(limits.MANIFEST_BYTES, headers={"Accept": "application/json"}, is_api=True)
_RELEASE = re.compile(r"v?[\d.]+(?:\+.*|[.-](?:final|release|ga|jre|post\d+))?", re.I)


@dataclass(frozen=True, slots=True)
class Release:
    """One version of a package, and the places that it names."""

    version: str
    documentation: str | Repository | None
    home: str | Repository | None
    repository: Repository | None


async def look_up(services: Services, stage: Stage, package: Package) -> Release | Conclusion:
    service, fetcher = services.settings.packages_url.rstrip("/").removesuffix("/v3"), services.access.fetcher
    url = f"{service}/v3/systems/{package.system}/packages/{quote(package.name, safe='')}"
    response = await fetcher.get(url, _REQUEST)
    stage.saw(response, "package")
    if response.status == 404:
        message = Message(
            "deps.dev knows no package {name}. Check its spelling, or give the address of its documentation.",
            name=f"{package.system}:{package.name}",
        )
        return Conclusion(Verdict.UNRESOLVED, "unknown_package", message)
    versions = list_in(json_in(response.body), "versions") if response.ok else []
    if not versions:
        return _unavailable(response)
    version = choose_version(versions, package.version)
    if version is None:
        message = Message(
            "deps.dev knows no version {version} of that package. The current one is {current}.",
            version=package.version,
            current=choose_version(versions, "") or "?",
        )
        return Conclusion(Verdict.UNRESOLVED, "unknown_version", message)
    response = await fetcher.get(f"{url}/versions/{quote(version, safe='')}", _REQUEST)
    stage.saw(response, "version", version=version)
    answer = json_in(response.body) if response.ok else None
    return (
        read_release(version, answer) if dig(answer, "versionKey") or dig(answer, "links") else _unavailable(response)
    )


def choose_version(versions: list[object], wanted: str) -> str | None:
    """Gives the version that is wanted, else the newest that starts so. With none wanted, it gives the default."""
    names = {text_in(each, "versionKey", "version"): dig(each, "isDefault") is True for each in versions}
    start = rf"v?{re.escape(wanted)}(?:[.+-]|$)" if wanted else "."

    def rank(name: str) -> tuple[bool, bool, bool, list[int]]:
        numbers = [int(number) for number in re.findall(r"[0-9]{1,18}", name)]
        return name.removeprefix("v") == wanted, names[name], bool(_RELEASE.fullmatch(name)), numbers

    return max((name for name in names if re.match(start, name)), key=rank, default=None)


def read_release(version: str, answer: object) -> Release:
    links: dict[str, str | Repository] = {}
    for link in list_in(answer, "links"):
        address = text_in(link, "url").strip()
        if place := read_repository(address) or normalise(without_secrets(address)):
            links.setdefault(text_in(link, "label").upper(), place)
    related = (each for each in list_in(answer, "relatedProjects") if dig(each, "relationType") == "SOURCE_REPO")
    named = (links.get("SOURCE_REPO"), *(read_repository(text_in(each, "projectKey", "id")) for each in related))
    repository = next((each for each in named if isinstance(each, Repository)), None)
    return Release(version, links.get("DOCUMENTATION"), links.get("HOMEPAGE"), repository)


def _unavailable(response: Response) -> Conclusion:
    message = Message(
        "deps.dev gave no answer that can be read ({cause}). Run again later, or give the address of the manual.",
        cause=response.outcome,
    )
    return Conclusion(Verdict.INCONCLUSIVE, "packages_unavailable", message)
