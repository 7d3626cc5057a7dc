"""Tells a package, a repository or a local folder from what a user types."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

from arpent.core.errors import InputError
from arpent.core.files import expanded
from arpent.core.messages import Message, sentences
from arpent.core.redaction import without_secrets
from arpent.core.urls import normalise, origin_of, path_of, site_key
from arpent.harvests.models.products import Target

GITHUB = "github.com"
ONLY_ON_THIS_MACHINE = Message("Only a command that runs on its machine, and is not queued, reads a local folder.")

_EXAMPLES = {
    "pypi": "flask",
    "npm": "fastify@4",
    "cargo": "serde",
    "go": "github.com/spf13/cobra",
    "maven": "org.jsoup:jsoup",
    "rubygems": "rails",
    "nuget": "Serilog",
}
_NAMES = {"npm": r"(?:@\w[\w.-]*/)?\w[\w.-]*", "go": r"\w[\w.-]*(?:/\w[\w.~-]*)*", "maven": r"\w[\w.-]*:\w[\w.-]*"}
_PACKAGE_LENGTH = 200
_LOCAL = re.compile(r"\.{1,2}(?:[/\\]|$)|~(?:[/\\]|$)|/(?!/)|[A-Za-z]:[/\\](?![/\\])|file:///", re.I)
_GIT_SCHEME = re.compile(r"^(?:git\+)?(?:git|ssh)://|^git\+(?=http)|^git@([\w.-]+):")
# The hosts' own sections, which look like an owner's name.
_NO_OWNER = re.compile(r"about|apps|collections|features|marketplace|orgs|resources|solutions|sponsors|topics|users")
_NO_GROUP = re.compile(r"api|explore|groups|help|users")


@dataclass(frozen=True, slots=True)
class Package:
    system: str
    name: str
    version: str = ""  # a whole version, or the start of one

    @property
    def place(self) -> str:
        return f"{self.system}:{self.name}" + (f"@{self.version}" if self.version else "")

    @property
    def short_name(self) -> str:
        """The name without its scope, its group or its module's path."""
        return re.split("[/:]", re.sub(r"/v\d+$", "", self.name))[-1]


@dataclass(frozen=True, slots=True)
class Repository:
    origin: str
    project: str  # `owner/name`
    tree: tuple[str, ...] = ()  # a branch or a tag, then a path; a branch's own name may hold slashes

    @property
    def is_on_github(self) -> bool:
        return site_key(f"{self.origin}/") == GITHUB

    @property
    def url(self) -> str:
        return self.view("tree", "/".join(self.tree)) if self.tree else f"{self.origin}/{self.project}"

    @property
    def place(self) -> str:
        return site_key(self.url) + unquote(path_of(self.url))

    def view(self, kind: str, path: str) -> str:
        """Gives the address at which the host shows a `tree` or a `blob`."""
        return f"{self.origin}/{self.project}{'' if self.is_on_github else '/-'}/{kind}/{quote(path)}"


@dataclass(frozen=True, slots=True)
class Folder:
    path: Path  # absolute; it may also be a single file

    @property
    def place(self) -> str:
        return self.path.as_uri()


Source = Package | Repository | Folder


def source_of(target: Target) -> Source | None:
    """Gives None for a vendor or a website."""
    return read_repository(target.address) if target.address else read_source(target.name or "")


def is_local(target: Target) -> bool:
    return isinstance(source_of(target), Folder)


def refuse_local(targets: Iterable[Target]) -> None:
    """Stops a request that must not read this machine's files. It says the same whether the folder exists or not."""
    if local := next(filter(is_local, targets), None):
        raise InputError(sentences(Message("{name} is a local folder.", name=local.product), ONLY_ON_THIS_MACHINE))


def read_source(text: str) -> Source | None:
    """Reads a target's words, and touches neither the network nor the disk."""
    if _LOCAL.match(text):
        is_url = text.lower().startswith("file:")
        path = re.sub(r"^/(?=[A-Za-z]:)", "", unquote(text[7:], errors="surrogateescape")) if is_url else text
        return Folder(Path(os.path.abspath(expanded(Path(path)))))  # noqa: PTH100  `resolve` would read links
    return _read_package(text) or read_repository(text)


def _read_package(text: str) -> Package | None:
    system, colon, rest = text.partition(":")
    system, rest = system.lower(), rest.strip()
    if not colon or system not in _EXAMPLES or re.match(r"\d+(?:/|$)", rest):  # a host and its port
        return None
    name = _NAMES.get(system, r"\w[\w.-]*")
    pattern = rf"({name})(?:@latest|(?:@|==|:)v?(\d[\w.+!-]*?)(?:\.[x*])*)?"
    found = re.fullmatch(pattern, rest, re.ASCII) if len(text) <= _PACKAGE_LENGTH else None
    if not found:
        message = Message(
            "{text} is not a package's name. Write it as in {example}.",
            text=repr(without_secrets(rest)[:80] if rest[:1] != "@" else rest[:80]),
            example=f"{system}:{_EXAMPLES[system]}",
        )
        raise InputError(message)
    # These registries take several spellings for one package.
    spellings = {"pypi": re.sub(r"[-_.]+", "-", found[1]).lower(), "nuget": found[1].lower()}
    return Package(system, spellings.get(system, found[1]), found[2] or "")


def read_repository(text: str) -> Repository | None:
    """Reads the address of a repository, or of a folder or a file in one. Its issues or its wiki are none."""
    address = _GIT_SCHEME.sub(lambda found: "" if found[0] == "git+" else f"https://{found[1] or ''}/", text)
    url = normalise(address if "://" in address else f"https://{address}")
    if url is None or " " in text:
        return None
    path, site = unquote(path_of(url)).strip("/"), site_key(url)
    if site == GITHUB:
        found = re.fullmatch(r"([\w-]+)/([\w.-]+?)(?:\.git)?(?:/(?:tree|blob)/(.+))?", path, re.ASCII)
        if found and not _NO_OWNER.fullmatch(found[1]):
            return _repository(f"https://{GITHUB}", f"{found[1]}/{found[2]}", found[3])
        return None
    if not (site.startswith("gitlab.") or re.search("/-/(?:tree|blob)/", path)):
        return None
    found = re.fullmatch(r"(\w[\w.-]*)((?:/\w[\w.-]*?)+?)(?:\.git)?(?:(?:/-)?/(?:tree|blob)/(.+))?", path, re.ASCII)
    is_web_page = "pages" in site or path.endswith(".html")  # GitLab Pages may be served under such a name
    if found and not _NO_GROUP.fullmatch(found[1]) and (found[3] or not is_web_page):
        origin = "https://gitlab.com" if site == "gitlab.com" else origin_of(url)
        return _repository(origin, found[1] + found[2], found[3])
    return None


def _repository(origin: str, project: str, tree: str | None) -> Repository:
    steps = tuple(step for step in (tree or "").split("/") if step not in ("", ".", ".."))
    return Repository(origin, project.lower(), steps)
