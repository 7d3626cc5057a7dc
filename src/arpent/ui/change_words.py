"""A comparison of crawls in words, for every front end."""

from collections.abc import Iterator

from arpent.audits.models.changes import Blindness, Change, Comparison, Harm, PageChange
from arpent.ui.i18n import Translator


def change_label(_: Translator, change: PageChange) -> str:
    """The worst that happened to the page."""
    losses: dict[Harm | None, str] = {
        Harm.BROKE: _("Now fails"),
        Harm.UNINDEXABLE: _("No longer indexable"),
        Harm.LOST_KEYWORD: _("Keyword lost from the title"),
    }
    kinds = {Change.ADDED: _("Added"), Change.REMOVED: _("Removed"), Change.CHANGED: _("Changed")}
    return losses.get(change.harm) or kinds[change.change]


def field_label(_: Translator, name: str) -> str:
    return {
        "status": _("HTTP status"),
        "failure": _("Failure"),
        "final_url": _("Final address"),
        "indexable": _("Indexable"),
        "in_sitemap": _("In the sitemap"),
        "title": _("Title"),
        "meta_description": _("Description"),
        "h1": "H1",
        "h1_count": _("Number of H1"),
        "lang": _("Language"),
        "canonical": _("Canonical"),
        "robots": _("Robots tag"),
        "word_count": _("Words"),
    }[name]


def not_compared(_: Translator, comparison: Comparison) -> Iterator[str]:
    """A sentence for each thing that the comparison cannot tell."""
    causes = {
        Blindness.INTERRUPTED: _("did not run to its end"),
        Blindness.CUT: _("stopped at its limit of pages"),
        Blindness.FILTERED: _("covered only part of the site"),
        Blindness.SITEMAP_ONLY: _("read only what the sitemaps list"),
        Blindness.NOT_RENDERED: _("did not run scripts"),
        Blindness.BLOCKED: _("could not read the sitemap or the pages that lead further"),
    }
    if missed := comparison.missed_after:
        yield _.plural(
            "The later crawl {cause}: {count} page that it did not reach is not counted as removed.",
            "The later crawl {cause}: {count} pages that it did not reach are not counted as removed.",
            missed.pages,
            cause=causes[missed.why],
        )
    if missed := comparison.missed_before:
        yield _.plural(
            "The earlier crawl {cause}: {count} page that it did not reach is not counted as added.",
            "The earlier crawl {cause}: {count} pages that it did not reach are not counted as added.",
            missed.pages,
            cause=causes[missed.why],
        )
    if comparison.before.render != comparison.after.render:
        yield _("Only one of the two crawls ran scripts, so some differences may come from that alone.")
