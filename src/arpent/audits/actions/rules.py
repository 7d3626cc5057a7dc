"""List the issues that an audit can raise."""

from difflib import get_close_matches

from arpent.audits.models.issues import Issue
from arpent.audits.rules.registry import ISSUES
from arpent.core.errors import InputError


def list_rules() -> list[Issue]:
    """Worst first."""
    return list(ISSUES.values())


def known_rule(id: str) -> Issue:
    name = id.strip().lower().replace("_", "-")
    if name not in ISSUES:
        near = get_close_matches(name, ISSUES, n=1)
        hint = f"Did you mean {near[0]}? " if near else ""
        raise InputError(f"There is no issue named {id!r}. {hint}`arpent rules` lists them all.")
    return ISSUES[name]
