"""A file name for each page: readable, the same on every run, and inside the folder on every system."""

import re
import unicodedata
from hashlib import sha256
from urllib.parse import unquote

from arpent.core.files import is_device_name
from arpent.core.redaction import split_tokens
from arpent.core.spill_store import IN_MEMORY, Keys, SpillStore
from arpent.core.urls import site_key

_UNSAFE = re.compile(r"[^\w.-]+")
_NAME_BYTES = 80
_PATH_BYTES = 180


class PagePaths:
    def __init__(self, spill: SpillStore = IN_MEMORY) -> None:
        self._taken: Keys[str] = spill.keys()

    def path_for(self, url: str) -> str:
        address, _, route = url.partition("#")
        path, _, query = split_tokens(address)[0].split("/", 3)[3].partition("?")
        if route.strip("/"):
            path = f"{path.rstrip('/')}/{route.lstrip('/')}"
        *folders, last = path.lstrip("/").split("/")
        last = re.sub(r"\.(?:html?|mdx?|php|aspx?)$", "", last) or "index"
        names = [
            _safe(name)
            for name in (site_key(address) or "files", *filter(None, folders), f"{last}-{query}" if query else last)
        ]
        while len(names) > 2 and len("/".join(names).encode()) > _PATH_BYTES:
            del names[-2]
        stem = "/".join(names)
        # macOS and Windows ignore letter case.
        if stem.casefold() in self._taken:
            stem += f"-{sha256(url.encode()).hexdigest()[:8]}"
        self._taken.add(stem.casefold())
        return f"{stem}.md"


def _safe(name: str) -> str:
    name = _UNSAFE.sub("-", unicodedata.normalize("NFKC", unquote(name)))
    name = name.encode()[:_NAME_BYTES].decode(errors="ignore").strip(".-") or "_"
    # A folder must not take the name of a page's file, nor of the harvest's own files.
    return (
        f"_{name}_"
        if is_device_name(name)
        or re.search(r"\.md$|^(?:status|pages|listed)\.jsonl?$|^llms(?:-full)?\.txt$", name, re.I)
        else name
    )
