"""Scalar: a call or the attributes of a script name the description, or hold it."""

from arpent.harvests.models.manifests import Listing
from arpent.harvests.platforms import openapi
from arpent.harvests.platforms.literals import assigned, literals_after
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.platform import Platform
from arpent.harvests.platforms.values import dig, json_in, list_in

_ELEMENT = "script#api-reference"
# The settings follow the element to draw in, if there is one. ASP.NET's `initialize` takes them third.
_CALL = r"\bcreateApiReference\s*\(\s*(?:(?:[^,{\[()]|\([^()]*\)){1,200},)?"
_ASP_NET = r"\binitialize\s*\(\s*['\"][^'\"]*['\"]\s*,\s*\w+\s*,"
_SOURCES = 200


def recognise(page: Markup) -> Platform | None:
    is_asp_net = "scalar.aspnetcore" in page.code
    if not (is_asp_net or "createApiReference" in page.code or page.has(_ELEMENT)):
        return None
    given = [assigned(value, page.code) for value in literals_after(_ASP_NET if is_asp_net else _CALL, page.code)]
    if page.has(_ELEMENT):
        given += [{"url": page.attribute(_ELEMENT, "data-url"), "content": page.text(_ELEMENT)}]
        given += [json_in(page.attribute(_ELEMENT, "data-configuration") or "")]
        given += literals_after(r"\bconfiguration\s*=", page.code)
    settings = [each for value in given for each in list_in(value) or [value]]
    sources = [source for each in settings for source in (each, dig(each, "spec"), *list_in(each, "sources"))]
    base = page.origin + "/" if is_asp_net else page.base
    descriptions = (
        found
        for source in sources[:_SOURCES]
        for found in openapi.described(assigned(dig(source, "url"), page.code), page.url, base)
        or openapi.embedded(assigned(dig(source, "content"), page.code), page.url)
    )
    return openapi.viewer("scalar", page, Listing(descriptions=tuple(dict.fromkeys(descriptions))))
