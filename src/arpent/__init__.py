"""Survey websites. The names in `__all__` are the whole public API; everything below them may change."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arpent.ui.library import ArpentError, AuditSummary, Page, Resolution, audit, pages, resolve

__all__ = ["ArpentError", "AuditSummary", "Page", "Resolution", "audit", "pages", "resolve"]

logging.getLogger(__name__).addHandler(logging.NullHandler())  # a library prints nothing unasked


def __getattr__(name: str) -> object:
    # On first use, so that `arpent --help` and the parser processes do not pay for it.
    if name in __all__:
        return getattr(import_module("arpent.ui.library"), name)
    raise AttributeError(f"module 'arpent' has no attribute {name!r}")
