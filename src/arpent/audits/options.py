"""An audit's patterns and its need of a browser, checked before any request."""

from dataclasses import replace

from arpent.audits.models.crawls import AuditOptions
from arpent.core.errors import InputError
from arpent.core.settings import Settings
from arpent.core.url_patterns import read_pattern
from arpent.http.browser.chromium import Chromium

_PATTERNS = 200


def checked_options(settings: Settings, site: str, options: AuditOptions) -> AuditOptions:
    """With the patterns in their stored form and order, so that the same filter is known again."""
    if len(options.include) + len(options.exclude) > _PATTERNS:
        raise InputError(f"An audit takes {_PATTERNS} patterns at most. Join some with *.")
    include, exclude = (
        tuple(sorted({read_pattern(text, site) for text in patterns}))
        for patterns in (options.include, options.exclude)
    )
    if options.render and (lack := Chromium(settings.browser).lack):
        raise InputError(f"--render needs a browser: {lack}.")
    return replace(options, include=include, exclude=exclude)
