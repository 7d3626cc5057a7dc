"""Ignore an issue on some of a site's pages, and heed it again."""

from arpent.audits.actions.rules import known_rule
from arpent.audits.judging import keep_judged
from arpent.audits.models.ignores import Ignore
from arpent.audits.store.ignores import delete_ignore, read_ignores, save_ignore, urls_with_issue
from arpent.core.errors import InputError, NotFoundError
from arpent.core.limits import FACT_LENGTH
from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.sites import Site
from arpent.core.text import one_line
from arpent.core.url_patterns import EVERY_PAGE, UrlFilter, read_pattern
from arpent.db.workspace import Workspace
from arpent.sites.actions import known_site, list_sites


def ignore_issue(workspace: Workspace, site: str, issue: str, pattern: str | None = None, why: str = "") -> Ignore:
    """Ignores an issue, on every page if there is no pattern. Doing it again changes only the reason."""
    rule, found, reason = known_rule(issue), known_site(workspace, site), one_line(why)
    stored = EVERY_PAGE if pattern is None else read_pattern(pattern, found.key)
    if len(reason) > FACT_LENGTH:
        raise InputError(Message("The reason may have {count} characters at most.", count=FACT_LENGTH))
    id = save_ignore(workspace.database, found.id, rule.id, stored, reason)
    return next(each for each in _ignores(workspace, found) if each.id == id)


def list_ignores(workspace: Workspace, site: str | None = None) -> list[Ignore]:
    """Lists the ignores of one site, or of all."""
    sites = list_sites(workspace) if site is None else [known_site(workspace, site)]
    return [ignore for each in sites for ignore in _ignores(workspace, each)]


def remove_ignores(workspace: Workspace, site: str, issue: str, pattern: str | None = None) -> list[Ignore]:
    """Removes an issue's ignores, all of them if there is no pattern. Its rule need no longer exist."""
    removed, found = known_ignores(workspace, site, issue, pattern), known_site(workspace, site)
    for ignore in removed:
        delete_ignore(workspace.database, found.id, ignore)
    return removed


def known_ignores(workspace: Workspace, site: str, issue: str, pattern: str | None = None) -> list[Ignore]:
    """Finds an issue's ignores, all of them if there is no pattern."""
    found = known_site(workspace, site)
    ignores = _ignores(workspace, found)
    rule = issue if any(each.issue == issue for each in ignores) else known_rule(issue).id
    stored = None if pattern is None else _stored(pattern, found, ignores)
    named = [each for each in ignores if each.issue == rule and stored in (None, each.pattern)]
    if not named:
        what = Message("{issue} on {pattern}", issue=rule, pattern=stored) if stored else rule
        hint = CommandHint("See: arpent ignore list {site}", site=found.key)
        raise NotFoundError(sentences(Message("{site} does not ignore {issue}.", site=found.key, issue=what), hint))
    return named


def pages_touched(workspace: Workspace, site: str, issue: str, pattern: str | None = None) -> list[str]:
    """Lists the pages on which this pattern alone hides an issue, or would: those that no other ignore covers."""
    found = known_site(workspace, site)
    ignores = [each for each in _ignores(workspace, found) if each.issue == issue]
    stored = EVERY_PAGE if pattern is None else _stored(pattern, found, ignores)
    touched = UrlFilter([stored], (each.pattern for each in ignores if each.pattern != stored))
    return sorted(filter(touched.allows, urls_with_issue(workspace.database, found.id, issue)))


def remove_ignore(workspace: Workspace, site: str, id: int) -> Ignore:
    found = known_site(workspace, site)
    for ignore in _ignores(workspace, found):
        if ignore.id == id:
            delete_ignore(workspace.database, found.id, ignore)
            return ignore
    raise NotFoundError(Message("{site} has no ignored issue {id}.", site=found.key, id=str(id)))


def _stored(pattern: str, site: Site, ignores: list[Ignore]) -> str:
    """Reads a pattern, unless it is a stored one. That may come from a URL, whose signs a typed pattern cannot have."""
    return pattern if any(each.pattern == pattern for each in ignores) else read_pattern(pattern, site.key)


def _ignores(workspace: Workspace, site: Site) -> list[Ignore]:
    keep_judged(workspace.database, site.id, workspace.settings.thresholds)
    return read_ignores(workspace.database, site.id)
