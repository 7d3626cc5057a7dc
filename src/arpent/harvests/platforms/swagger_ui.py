"""Swagger UI: its settings name the description, in the page, in a script beside it or in a JSON file."""

import re
from functools import partial
from urllib.parse import parse_qs

from arpent.core.responses import Response
from arpent.core.urls import origin_of, path_of
from arpent.harvests.models.manifests import Ask, Listing
from arpent.harvests.platforms import openapi
from arpent.harvests.platforms.listings import union
from arpent.harvests.platforms.literals import assigned, literals_after
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import link
from arpent.harvests.platforms.platform import Platform
from arpent.harvests.platforms.values import dict_in, dig, json_in, list_in

NAME = "swagger-ui"
SCRIPTS = 5
DESCRIPTIONS = 200

_CALL = r"\bSwaggerUI(?:Bundle)?\s*\("
# Node servers keep the settings in `options`, and Swashbuckle in `configObject`.
_SETTINGS = rf"{_CALL}|\b(?:options|configObject)\s*=(?!=)"
_LIBRARY = re.compile(r"/swagger-ui(?:-(?:es-)?bundle|-standalone-preset)?(?:[.-][0-9a-f]{6,})?(?:\.min)?\.js$")
_SETUP = re.compile(r"swagger[^/]*\.js$|/(?:index|init|config)\.js$")


def recognise(page: Markup) -> Platform | None:
    loaded = any(_LIBRARY.search(path_of(url)) for url in page.script_urls)
    if not (loaded or re.search(_CALL, page.code) or page.has("div#swagger-ui")):
        return None
    scripts = [
        url
        for url in page.script_urls
        if origin_of(url) == page.origin and _SETUP.search(path_of(url)) and not _LIBRARY.search(path_of(url))
    ]
    read = partial(_read_script, page.url, page.base)
    query = {name: values[0] for name, values in parse_qs(page.url.partition("?")[2]).items()}
    listing = union(
        _in_script(page.code, page.url, page.base),
        _in_settings(query, "", page.url, page.base),
        Listing(asks=tuple(Ask(NAME, url, read) for url in scripts[:SCRIPTS])),
    )
    return openapi.viewer(NAME, page, listing)


def _read_script(page_url: str, base: str, response: Response) -> Listing:
    return _in_script(response.text(), page_url, base)


def _read_settings(page_url: str, base: str, response: Response) -> Listing:
    return Listing(descriptions=_in_settings(json_in(response.body), "", page_url, base).descriptions)


def _in_script(script: str, page_url: str, base: str) -> Listing:
    if not re.search(_CALL, script):
        return Listing()
    found = [assigned(value, script) for value in literals_after(_SETTINGS, script)]
    found += [dig(settings, "customOptions") for settings in found]
    return union(*(_in_settings(settings, script, page_url, base) for settings in found))


def _in_settings(settings: object, script: str, page_url: str, base: str) -> Listing:
    """Reads the settings' addresses, which a browser resolves against the page wherever they were read."""

    def setting(name: str) -> object:
        return assigned(dict_in(settings).get(name), script)

    values = [setting(name) for name in ("url", "swaggerUrl", "spec", "swaggerDoc")]
    values += [dig(entry, "url") for name in ("urls", "swaggerUrls") for entry in list_in(setting(name))]
    more = link(setting("configUrl") or None, base)
    return Listing(
        asks=(Ask(NAME, more, partial(_read_settings, page_url, base)),) if more else (),
        descriptions=tuple(
            found for value in values[:DESCRIPTIONS] for found in openapi.described(value, page_url, base)
        ),
    )
