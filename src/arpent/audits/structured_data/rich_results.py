"""What Google requires of an item before it shows a rich result for it.

An item is judged when Google would take it for one: it stands at the top level, or is what the page is about. One that
is only mentioned, such as a related product or a publisher, is not.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from arpent.audits.structured_data.items import Graph, Item, schema_term
from arpent.audits.structured_data.vocabulary import Fault, is_member, kinds_of, quoted
from arpent.core.messages import Message, joined


@dataclass(frozen=True, slots=True)
class _Result:
    required: str  # properties, parted by spaces; `a|b` asks for either, and `a.b` for a property of a property
    parts: Mapping[str, str] = field(default_factory=dict)  # by property: the type whose requirements its items have


_RATED = {"review": "Review", "aggregateRating": "AggregateRating"}
_SOLD = {"offers": "Offer", **_RATED}
_ANSWERED = {"acceptedAnswer": "Answer", "suggestedAnswer": "Answer"}
# The first type that an item has decides, so a type comes before the one that it comes from.
_RESULTS = {
    "ProductGroup": _Result("name", _RATED),
    "Product": _Result("name offers|review|aggregateRating", _SOLD),
    "SoftwareApplication": _Result("name offers aggregateRating|review", _SOLD),
    "Event": _Result("name startDate location", {"location": "Place", **_RATED}),
    "LocalBusiness": _Result("name address", _RATED),
    "Recipe": _Result("name image", _RATED),
    "JobPosting": _Result("title description datePosted hiringOrganization jobLocation|applicantLocationRequirements"),
    "VideoObject": _Result("name thumbnailUrl uploadDate"),
    "Course": _Result("name description", _RATED),
    "Dataset": _Result("name description"),
    "BreadcrumbList": _Result("itemListElement", {"itemListElement": "ListItem"}),
    "QAPage": _Result("mainEntity", {"mainEntity": "Question"}),
    "ProfilePage": _Result("mainEntity"),
    "DiscussionForumPosting": _Result("author datePublished text|articleBody|image|video|url"),
    "Review": _Result("itemReviewed author reviewRating.ratingValue"),
    "AggregateRating": _Result("itemReviewed ratingValue ratingCount|reviewCount"),
}
_PARTS = {
    "Offer": _Result("price|priceSpecification.price"),
    "AggregateOffer": _Result("lowPrice|price priceCurrency"),
    "Review": _Result("author reviewRating.ratingValue|positiveNotes|negativeNotes"),
    "AggregateRating": _Result("ratingValue ratingCount|reviewCount"),
    "Place": _Result("address"),
    "ListItem": _Result("position name|item.name item"),
    "Question": _Result("name answerCount", _ANSWERED),
    "Answer": _Result("text"),
}
_LAST_CRUMB = _Result("position name|item.name")  # it is the page itself
# These come from a type above, and are not what its result shows.
_OTHER_THINGS = frozenset(
    (
        *("PublicationEvent", "CourseInstance", "DeliveryEvent", "UserInteraction", "EventSeries"),
        *("ClaimReview", "MediaReview", "DataFeed", "VideoGame"),
    )
)
_CARRYING = ("mainEntity", "breadcrumb", "video")  # through which a page's own item is still the page's
_NAMING = frozenset(("name", "url", "sameAs", "isVariantOf"))
_INVERSES = {"itemReviewed": "review", "itemOffered": "offers", **dict.fromkeys(_RATED, "itemReviewed")}

_NUMBER = re.compile(r"\d+(?:\.\d*)?|\.\d+")
_DATE = re.compile(r"\d{4}(?:-?(?:0?[1-9]|1[0-2])(?:-?(?:0?[1-9]|[12]\d|3[01])(?:[T ]\d\d?(?::?\d\d.*)?)?)?)?")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_DATES = ("datePublished", "dateModified", "datePosted", "startDate", "endDate", "uploadDate", "validThrough")
_FORMS = {
    **dict.fromkeys(("price", "lowPrice", "highPrice"), (_NUMBER, "9.50")),
    **dict.fromkeys((*_DATES, "priceValidUntil"), (_DATE, "2025-03-09")),
    "priceCurrency": (re.compile("[A-Za-z]{3}"), "EUR"),
}


def missing_properties(graph: Graph) -> Iterator[Fault]:
    inverses: dict[Item, set[str]] = {}  # what the items that name it say of it
    for item in graph.items:
        for name in item.properties:
            for other in item.items(name):
                inverses.setdefault(other, set()).add(_INVERSES.get(name, name if name in _CARRYING else ""))
    tops = [item for item in graph.items if item.is_top_level]
    carried = [other for item in tops for name in _CARRYING for other in item.items(name)]
    for item in dict.fromkeys(tops + carried):
        kinds, said = kinds_of(item), inverses.get(item, set())
        groups = item.items("isVariantOf")
        is_named = (said and said.isdisjoint(_CARRYING)) or groups
        is_mention = is_named and item.properties.keys() <= _NAMING
        said = said.union(*(group.properties for group in groups))  # a variant has what its group has
        type = next((type for type in _RESULTS if type in kinds), None)
        if type and not is_mention and kinds.isdisjoint(_OTHER_THINGS):
            is_part = type in _PARTS and "itemReviewed" in said
            yield from _lacks(item, type, (_PARTS if is_part else _RESULTS)[type], said)


def _lacks(item: Item, type: str, result: _Result, known: set[str]) -> Iterator[Fault]:
    for required in result.required.split():
        choices = required.split("|")
        if not any(name in known or _has(item, name) for name in choices):
            if len(choices) == 1:
                yield f"{type}.{required}", Message("{type} has no {name}", type=type, name=required)
            else:
                names = joined(choices, " / ")
                yield f"{type}.{choices[0]}", Message("{type} has none of {names}", type=type, names=names)
    for name, part_type in result.parts.items():
        parts = item.items(name)
        last = max(reversed(parts), key=_position, default=None) if part_type == "ListItem" else None
        for part in parts:
            kinds = kinds_of(part)
            kind = "AggregateOffer" if "AggregateOffer" in kinds else part_type
            if kind in kinds:  # a bare reference may be described on another page
                yield from _lacks(part, kind, _LAST_CRUMB if part is last else _PARTS[kind], set())


def _has(item: Item, path: str) -> bool:
    name, _, inner = path.partition(".")
    if not inner:
        return item.has(name)
    is_unseen = any(each.id and not each.properties for each in item.items(name)) and name != "item"
    return is_unseen or any(each.has(inner) for each in item.items(name))


def _position(item: Item) -> float:
    return _number(item, "position") or 0


def _number(item: Item, name: str) -> float | None:
    return next((float(text) for text in item.texts(name) if _NUMBER.fullmatch(text)), None)


def unreadable_values(graph: Graph) -> Iterator[Fault]:
    for item in graph.items:
        for name in item.properties:
            if name in _FORMS:
                form, example = _FORMS[name]
                yield from (_misspelt(name, text, example) for text in item.texts(name) if _is_not(form, text))
        for text in item.texts("availability"):
            if text and not is_member(schema_term(text) or text, "ItemAvailability"):
                yield _misspelt("availability", text, "https://schema.org/InStock")
        if (rating := _number(item, "ratingValue")) is not None:
            best = _number(item, "bestRating") if item.has("bestRating") else 5
            if best and rating > best:
                shown = {"value": f"{rating:g}", "best": f"{best:g}"}
                yield "ratingValue", Message("ratingValue is {value}, on a scale that ends at {best}", **shown)


def _is_not(form: re.Pattern[str], text: str) -> bool:
    return bool(text) and not form.fullmatch(text)


def _misspelt(name: str, text: str, example: str) -> Fault:
    return name, Message("{name} is “{value}”, unlike {example}", name=name, value=quoted(text), example=example)


def last_day_of_prices(graph: Graph) -> str:
    """Gives the day after which no offer's price holds, if each offer has one."""
    offers = [item for item in graph.items if "Offer" in item.types]
    days = [
        max((text[:10] for text in each.texts("priceValidUntil") if _DAY.match(text)), default="") for each in offers
    ]
    return max(days) if days and all(days) else ""
