"""Redoc: an attribute or a call names the description, and a static build embeds it."""

from arpent.harvests.models.manifests import Listing
from arpent.harvests.platforms import openapi
from arpent.harvests.platforms.literals import assigned, literal_after
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.platform import Platform
from arpent.harvests.platforms.values import dig


def recognise(page: Markup) -> Platform | None:
    state = literal_after(r"\b__redoc_state\s*=", page.code)
    given = assigned(literal_after(r"\bRedoc\.init\s*\(", page.code), page.code)
    if not (state or "Redoc.init(" in page.code or page.has("redoc")):
        return None
    values = (dig(state, "spec", "data"), page.attribute("redoc", "spec-url"), given, dig(state, "spec", "url"))
    descriptions = next(filter(None, (openapi.described(value, page.url, page.base) for value in values)), ())
    return openapi.viewer("redoc", page, Listing(descriptions=descriptions))
