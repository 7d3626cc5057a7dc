"""Rules about structured data."""

from arpent.audits.context.site import SiteContext
from arpent.audits.extractors.structured_data import (
    prices_end,
    schema_misplaced,
    schema_missing,
    schema_unknown,
    schema_unreadable,
)
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import PageScope, about, listed, rule
from arpent.sites.facts import Facts


@rule(
    "structured-data-invalid",
    Severity.WARNING,
    PageScope.FOR_SEARCH,
    "Structured data uses a term that schema.org lacks",
    "Correct the name, with its capitals as schema.org writes them. Search engines pass over a type or a property that "
    "they do not know.",
    needs=[schema_unknown],
)
def structured_data_invalid(page: Facts, site: SiteContext) -> str | None:
    return _evidence(schema_unknown.of(page))


@rule(
    "structured-data-incomplete",
    Severity.WARNING,
    PageScope.FOR_SEARCH,
    "Structured data lacks what Google requires",
    "Add the missing properties, and try the page in Google's Rich Results Test. An item that lacks one earns no rich "
    "result.",
    needs=[schema_missing],
)
def structured_data_incomplete(page: Facts, site: SiteContext) -> str | None:
    return _evidence(schema_missing.of(page))


@rule(
    "structured-data-value-invalid",
    Severity.WARNING,
    PageScope.FOR_SEARCH,
    "A value in structured data cannot be read",
    "Write a price as a plain number with a point, a currency as three letters, and a date in ISO 8601. Give "
    "bestRating if a scale does not end at 5.",
    needs=[schema_unreadable],
)
def structured_data_value_invalid(page: Facts, site: SiteContext) -> str | None:
    return _evidence(schema_unreadable.of(page))


@rule(
    "structured-data-misplaced",
    Severity.NOTICE,
    PageScope.FOR_SEARCH,
    "A property stands on a type that does not have it",
    "Move the property to the item that it describes, or choose a type that has it. Search engines may pass over it "
    "where it is.",
    needs=[schema_misplaced],
)
def structured_data_misplaced(page: Facts, site: SiteContext) -> str | None:
    return _evidence(schema_misplaced.of(page))


@rule(
    "offer-expired",
    Severity.WARNING,
    PageScope.FOR_SEARCH,
    "Its price is marked as expired",
    "Move priceValidUntil to a later day, or leave it out. Google may stop showing the price and the stars of a "
    "product once that day is past.",
    needs=[prices_end],
)
def offer_expired(page: Facts, site: SiteContext) -> str | None:
    day, read = prices_end.of(page), (page.notes.read_at or page.crawled_at)[:10]
    return f"priceValidUntil: {day}" if day and day < read else None


def _evidence(faults: tuple[tuple[str, str], ...]) -> str | None:
    return about([name for name, _ in faults], listed([sentence for _, sentence in faults])) if faults else None
