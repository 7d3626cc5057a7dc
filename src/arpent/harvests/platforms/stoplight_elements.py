"""Stoplight Elements: its element has the description's address or its text, as an attribute or a property."""

from arpent.harvests.models.manifests import Listing
from arpent.harvests.platforms import openapi
from arpent.harvests.platforms.literals import assigned, literal_after
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.platform import Platform

_ELEMENT = "elements-api"


def recognise(page: Markup) -> Platform | None:
    if not page.has(_ELEMENT):
        return None

    def setting(name: str) -> object:
        scripted = assigned(literal_after(rf"\.{name}\s*=", page.code), page.code)
        return page.attribute(_ELEMENT, name.lower()) or scripted

    held = openapi.embedded(setting("apiDescriptionDocument"), page.url)
    descriptions = held or openapi.described(setting("apiDescriptionUrl"), page.url, page.base)
    return openapi.viewer("stoplight-elements", page, Listing(descriptions=descriptions))
