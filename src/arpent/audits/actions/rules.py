"""List the issues that an audit can raise, and the facts that it reads."""

from collections.abc import Mapping
from difflib import get_close_matches

from arpent.audits.extractors.registry import all_extractors
from arpent.audits.models.issues import Issue
from arpent.audits.rules.registry import ISSUES
from arpent.core.errors import InputError
from arpent.core.messages import CommandHint, Message, sentences


def list_rules() -> list[Issue]:
    """Lists the issues, worst first."""
    return list(ISSUES.values())


def rules_by_id() -> Mapping[str, Issue]:
    """Gives the issues by their ids."""
    return ISSUES


def fact_labels() -> dict[str, str]:
    """Gives the label of each fact that a page's `facts` may hold, by name."""
    return {each.name: each.label for each in all_extractors() if each.label}


def known_rule(id: str) -> Issue:
    name = id.strip().lower().replace("_", "-")
    if name not in ISSUES:
        near = get_close_matches(name, ISSUES, n=1)
        hint = Message("Did you mean {name}?", name=near[0]) if near else ""
        cause = Message("There is no issue named {name}.", name=repr(id))
        raise InputError(sentences(cause, hint, CommandHint("`arpent rules` lists them all.")))
    return ISSUES[name]
