"""Rules about a page's markup and what it loads."""

from arpent.audits.context.site import SiteContext
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import Scope, about_examples, listed, rule
from arpent.sites.facts import Facts


@rule(
    "mixed-content",
    Severity.WARNING,
    Scope.CONTENT,
    "A secure page loads over HTTP",
    "Load these with https://. Browsers block such scripts, styles and frames, and drop an image or a video that has "
    "no secure address.",
)
def mixed_content(page: Facts, site: SiteContext) -> str | None:
    urls = page.extras.insecure
    return about_examples(urls, listed(urls)) if urls else None


@rule(
    "json-ld-invalid",
    Severity.WARNING,
    Scope.CONTENT,
    "Its JSON-LD does not parse",
    "Correct the syntax, often a stray comma or an unescaped quote, and try the page in Google's Rich Results Test. A "
    "block that does not parse earns no rich result.",
)
def json_ld_invalid(page: Facts, site: SiteContext) -> str | None:
    return page.extras.json_ld_fault


@rule(
    "viewport-missing",
    Severity.WARNING,
    Scope.INDEXABLE,
    "No viewport for phones",
    'Add <meta name="viewport" content="width=device-width, initial-scale=1">. Without it a phone shrinks the desktop '
    "layout, and Google indexes what a phone sees.",
)
def viewport_missing(page: Facts, site: SiteContext) -> str | None:
    return 'The page has no <meta name="viewport">' if page.extras.no_viewport else None


@rule(
    "image-alt-missing",
    Severity.NOTICE,
    Scope.INDEXABLE,
    "An image has no alt attribute",
    'Say in alt what the image shows, for image search and for screen readers. Give alt="" to mere decoration.',
)
def image_alt_missing(page: Facts, site: SiteContext) -> str | None:
    urls = page.extras.images_without_alt
    return about_examples(urls, listed(urls)) if urls else None


@rule(
    "lang-missing",
    Severity.NOTICE,
    Scope.INDEXABLE,
    "No language declared",
    'Declare it, as in <html lang="en">. Screen readers and translation tools go by it; Google goes by the text alone.',
)
def lang_missing(page: Facts, site: SiteContext) -> str | None:
    return None if page.lang else "<html> has no lang attribute"
