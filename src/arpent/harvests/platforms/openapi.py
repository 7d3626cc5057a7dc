"""Telling an OpenAPI description when one is found, and the places where servers put theirs."""

import json
import re
from textwrap import dedent

from arpent.core.responses import Response
from arpent.core.urls import host_of, origin_of, path_of
from arpent.harvests.models.manifests import Ask, Description, Listing
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import as_folder, link
from arpent.harvests.platforms.platform import Platform, at
from arpent.harvests.platforms.values import dict_in, json_in

_FILES = ("openapi.json", "openapi.yaml", "swagger.json")
_FRAMEWORK_PATHS = ("v3/api-docs", "swagger/v1/swagger.json")
_YAML_VERSION = re.compile(r"""^["']?(?:openapi|swagger)["']?[ \t]*:[ \t]*["']?\d""", re.MULTILINE)
_SAMPLE_HOSTS = re.compile(r"petstore\d*\.swagger\.io")


def ask(url: str) -> Ask:
    """Asks for an address that may hold a description."""
    return Ask("openapi", url, _read)


def blind_tries(root: str) -> Listing:
    host = origin_of(root) + "/"
    urls = [*(root + name for name in _FILES), *(host + name for name in (*_FILES, *_FRAMEWORK_PATHS))]
    return Listing(asks=tuple(ask(url) for url in dict.fromkeys(urls)))


def is_data(url: str) -> bool:
    return path_of(url).lower().endswith((".json", ".yaml", ".yml"))


def is_named_like_one(url: str) -> bool:
    path = path_of(url).lower()
    return bool(re.search("openapi|swagger|api-?docs", path) if is_data(url) else re.search(r"/v[23]/api-docs$", path))


def described(value: object, page_url: str, base: str) -> tuple[Description, ...]:
    """Reads what a viewer is given: the description's address, or the description itself."""
    if isinstance(value, str):
        url = link(value.strip() or None, base)
        return (Description(url),) if url and not _SAMPLE_HOSTS.fullmatch(host_of(url)) else ()
    if not _is_description(value):
        return ()
    try:
        return (Description(page_url, json.dumps(value, default=lambda _: None)),)
    except RecursionError:
        return ()


def embedded(value: object, page_url: str) -> tuple[Description, ...]:
    """Reads a description that a page holds, as data or as text."""
    if isinstance(value, str):
        return (Description(page_url, text),) if _holds_description(text := dedent(value).strip()) else ()
    return described(value, page_url, page_url)


def viewer(name: str, page: Markup, listing: Listing) -> Platform:
    """Describes a page that draws a description. With no text of its own, it is not worth saving."""
    indexes = (at(page.url, "$"),) if page.is_short else ()
    return Platform(name, None, listing, blind_tries(as_folder(page.url)), indexes=indexes)


def _is_description(value: object) -> bool:
    return any(isinstance(dict_in(value).get(key), str | int | float) for key in ("openapi", "swagger"))


def _holds_description(text: str) -> bool:
    start = text.lstrip()[:1]
    return _is_description(json_in(text)) if start == "{" else start != "<" and bool(_YAML_VERSION.search(text))


def _read(response: Response) -> Listing:
    text = response.text()
    return Listing(descriptions=(Description(response.final_url, text),) if _holds_description(text) else ())
