"""RapiDoc: an attribute names the description, or a script hands it over."""

from arpent.harvests.models.manifests import Listing
from arpent.harvests.platforms import openapi
from arpent.harvests.platforms.literals import assigned, literal_after
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.platform import Platform

_ELEMENT = "rapi-doc, rapi-doc-mini"
_CALL = r"""\.loadSpec\s*\(|\.setAttribute\s*\(\s*["']spec-url["']\s*,"""


def recognise(page: Markup) -> Platform | None:
    if not page.has(_ELEMENT):
        return None
    values = (page.attribute(_ELEMENT, "spec-url"), assigned(literal_after(_CALL, page.code), page.code))
    descriptions = next(filter(None, (openapi.described(value, page.url, page.base) for value in values)), ())
    return openapi.viewer("rapidoc", page, Listing(descriptions=descriptions))
