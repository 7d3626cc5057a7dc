"""Rules about a page's markup and what it loads."""

from arpent.audits.context.site import SiteContext
from arpent.audits.extractors.forms import insecure_form, unlabelled_fields
from arpent.audits.extractors.markup import (
    has_viewport,
    images_without_alt,
    images_without_size,
    insecure_resources,
)
from arpent.audits.extractors.structured_data import json_ld_fault
from arpent.audits.models.issues import Severity
from arpent.audits.rules.language_tags import lang_fault
from arpent.audits.rules.rule import PageScope, about, about_stored, listed, rule
from arpent.core.messages import Message
from arpent.core.urls import normalise
from arpent.sites.facts import Facts


@rule(
    "mixed-content",
    Severity.WARNING,
    PageScope.CONTENT,
    "A secure page loads over HTTP",
    "Load these with https://. Browsers block such scripts, styles and frames, and drop an image or a video that has "
    "no secure address.",
    needs=[insecure_resources],
    version=2,
)
def mixed_content(page: Facts, site: SiteContext) -> str | None:
    urls = insecure_resources.of(page)
    return about_stored(page, urls, listed(urls)) if urls else None


@rule(
    "json-ld-invalid",
    Severity.WARNING,
    PageScope.CONTENT,
    "Its JSON-LD does not parse",
    "Correct the syntax, often a stray comma or an unescaped quote, and try the page in Google's Rich Results Test. A "
    "block that does not parse earns no rich result.",
    needs=[json_ld_fault],
)
def json_ld_invalid(page: Facts, site: SiteContext) -> str | None:
    return json_ld_fault.of(page)


@rule(
    "viewport-missing",
    Severity.WARNING,
    PageScope.INDEXABLE,
    "No viewport for phones",
    'Add <meta name="viewport" content="width=device-width, initial-scale=1">. Without it a phone shrinks the desktop '
    "layout, and Google indexes what a phone sees.",
    needs=[has_viewport],
)
def viewport_missing(page: Facts, site: SiteContext) -> str | None:
    return None if has_viewport.of(page) else Message("The page has no {tag}", tag='<meta name="viewport">')


@rule(
    "image-alt-missing",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "An image has no alt attribute",
    'Say in alt what the image shows, for image search and for screen readers. Give alt="" to mere decoration.',
    needs=[images_without_alt],
    version=3,
)
def image_alt_missing(page: Facts, site: SiteContext) -> str | None:
    urls = images_without_alt.of(page)
    return about_stored(page, _resolved(urls, page), listed(urls)) if urls else None


@rule(
    "lang-missing",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "No language declared",
    'Declare it, as in <html lang="en">. Screen readers and translation tools go by it; Google goes by the text alone.',
)
def lang_missing(page: Facts, site: SiteContext) -> str | None:
    return None if page.lang else Message("<html> has no lang attribute")


@rule(
    "lang-invalid",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "The declared language is not valid",
    'Write a language code, and perhaps a country after a hyphen, as in <html lang="en-GB">. Screen readers and '
    "translation tools go by it.",
)
def lang_invalid(page: Facts, site: SiteContext) -> str | None:
    return page.lang and lang_fault(page.lang)


@rule(
    "image-size-missing",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "An image has no width and height",
    "Give each <img> its width and height, so that the browser keeps its place. Otherwise the text jumps as the image "
    "arrives, which counts in Core Web Vitals.",
    needs=[images_without_size],
    version=2,
)
def image_size_missing(page: Facts, site: SiteContext) -> str | None:
    urls = images_without_size.of(page)
    return about(_resolved(urls, page), listed(urls)) if urls else None


@rule(
    "form-insecure",
    Severity.WARNING,
    PageScope.CONTENT,
    "A form is sent over HTTP",
    "Send it to an https:// address. Browsers warn visitors before they send such a form, and anyone on the way can "
    "read it.",
    needs=[insecure_form],
)
def form_insecure(page: Facts, site: SiteContext) -> str | None:
    return (url := insecure_form.of(page)) and about([url], Message("To {target}", target=url))


@rule(
    "form-label-missing",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "A form's field has no label",
    "Tie a <label> to each field, or give it an aria-label. Without one, a screen reader cannot say what to enter.",
    needs=[unlabelled_fields],
)
def form_label_missing(page: Facts, site: SiteContext) -> str | None:
    fields = unlabelled_fields.of(page)
    return about(fields, listed(fields)) if fields else None


def _resolved(addresses: tuple[str, ...], page: Facts) -> list[str]:
    """One image is one object, however each page spells the way to it."""
    return [address if address == "<img>" else normalise(address, page.url) or address for address in addresses]
