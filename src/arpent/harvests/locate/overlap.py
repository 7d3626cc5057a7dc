"""Whether an entry leads to what a root that is already harvested holds."""

import re

from arpent.core.urls import host_of, origin_of, path_of
from arpent.harvests.crawl.root_harvest import RootHarvest
from arpent.harvests.locate.leads import EntryPage
from arpent.harvests.locate.scope import is_under

_SHARED_PATHS = 3
_VERSION = r"(?:v?\d+(?:[-.][\dx]+)*|next|beta|canary|preview|staging|legacy|old|archive)"
_VERSION_IN_HOST = re.compile(rf"^{_VERSION}[-.]|-{_VERSION}(?=\.)")


def is_covered(entry: EntryPage, done: RootHarvest) -> bool:
    stated = entry.platform.root if entry.platform else None
    done_stated = done.entry.platform.root if done.entry.platform else None
    same_manual = stated in (None, done_stated) or (is_under(stated, done.root) and is_under(done.root, stated))
    if is_under(entry.url, done.root):
        return same_manual and not _is_other_space(entry, done.entry)
    return _is_translation(entry, done.entry) or _is_other_version(entry, done.entry)


def _is_other_space(entry: EntryPage, done: EntryPage) -> bool:
    """Two spaces of a wiki share a root, and each one's platform excludes the other."""
    ours, theirs = entry.platform, done.platform
    same_site = origin_of(entry.url) == origin_of(done.url)
    return bool(same_site and ours and theirs and ours.keeps(entry.url) and not theirs.keeps(entry.url))


def _is_translation(entry: EntryPage, done: EntryPage) -> bool:
    """Whether it is a translation on its own host. A help centre in French beside a manual in English is none."""
    language = entry.summary.language
    if not language or done.summary.language in ("", language):
        return False
    if entry.url in done.summary.translations.values() or done.url in entry.summary.translations.values():
        return True
    if language in set(host_of(entry.url).split(".")) - set(host_of(done.url).split(".")):
        return True
    ours, theirs = _menu(entry), _menu(done)
    return len(ours & theirs) >= max(_SHARED_PATHS, len(ours) / 2)


def _is_other_version(entry: EntryPage, done: EntryPage) -> bool:
    """Whether its host is another version's, as `v1.docs.` or `docs-legacy.` is beside `docs.`."""
    return host_of(entry.url) != host_of(done.url) == _VERSION_IN_HOST.sub("", host_of(entry.url), count=1)


def _menu(entry: EntryPage) -> set[str]:
    return {path_of(url) for url in entry.summary.links if origin_of(url) == origin_of(entry.url)}
