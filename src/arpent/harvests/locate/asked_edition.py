"""Moves an entry to the version that was asked for, and turns away one in another version or language."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from arpent.core.messages import Message, sentences
from arpent.core.responses import Response
from arpent.core.urls import host_of, origin_of, path_of, registrable_domain
from arpent.harvests.fetch.page_cache import PageCache
from arpent.harvests.locate.languages import is_clear_locale, language_of, split_locale
from arpent.harvests.locate.leads import EntryPage
from arpent.harvests.locate.page_summary import PageSummary
from arpent.harvests.locate.versions import version_folders
from arpent.harvests.models.editions import Edition, is_within, language_tag, version_name
from arpent.harvests.models.findings import Conclusion
from arpent.harvests.models.products import Verdict
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.registry import recognise

_NUMBER = r"v?(\d+(?:\.(?:\d+|x))+)"
_IN_A_TITLE = re.compile(
    rf"(?:^|\s){_NUMBER}\S* (?:documentation|docs|manual)\b|\b(?:documentation|docs|manual)\W+{_NUMBER}", re.I
)
_IN_A_MENU = re.compile(r"(?:version |v)?(\d+(?:\.(?:\d+|x))+|(?<=[v ])\d+)(?:\W+[a-z]+\W*)?", re.I)
_IN_A_HOST = re.compile(r"v(\d+(?:-\d+)*)\.")
_LIST_OF_VERSIONS = re.compile(r"/versions(?:\.html?|/)?$")
_IN_A_LIST = re.compile(r'"version"\s*:\s*"([\w.-]{1,40})"')  # `versions.json`, which a script makes a menu of
_NO_VERSION = "0.0.987"
_TRIES = 6
_SECTION = 3  # pages
_GUESSES = 40  # addresses, for one product
_NAMED = 20


class AskedEdition:
    """Remembers what the entries that it turned away offer instead."""

    def __init__(self, pages: PageCache, asked: Edition) -> None:
        self._pages, self._asked, self._version = pages, asked, asked.version or ""
        self._language = language_of(asked.identity[0])
        self._versions: dict[str, dict[str, str]] = {}  # by an entry that lacks the version, each one's address
        self._languages: set[str] = set()
        self._guesses = 0
        self._is_stored = False

    def note_stored(self, language: str | None) -> None:
        """Takes the language of the product's stored pages. If it is the one asked for, no other may replace it."""
        self._is_stored = language_of(language) == self._language

    def prefer(self, version: str) -> None:
        """From now on, takes that version where a site has it, and does not miss it where the site has not."""
        self._version = self._version or version

    async def move(self, entry: EntryPage) -> EntryPage:
        """Gives the same manual's entry in the version that is wanted, or else the entry itself."""
        if not self._version or _is_in(entry, self._version):
            return entry
        offered = await self._offered(entry)
        fitting = sorted((name for name in offered if is_within(name, self._version)), key=_rank, reverse=True)
        fitting.sort(key=lambda name: version_name(name) != version_name(self._version))
        folder = _version_folder(entry.url)
        for name in fitting[:_TRIES]:
            # A translation's menu may lead to the versions of the original.
            for url in (offered[name], *([f"{folder[0]}{name}/"] if folder else [])):
                if moved := await self._open(entry, url, name):
                    return moved
        for pattern in _address_patterns(entry.url):
            if moved := await self._guess(entry, pattern):
                return moved
        if self._asked.version:
            self._versions[entry.url] = offered | dict.fromkeys(filter(None, [version_of(entry)]), entry.url)
        return entry

    def admits(self, entry: EntryPage) -> bool:
        if entry.url in self._versions:
            return False
        if self._language and entry.summary.language not in ("", self._language):
            linked = [language_of(split_locale(path_of(url))[0]) for url in entry.summary.links]
            offered = set(_languages_of(entry.summary))
            # A site that never had the language gives its default one instead.
            is_owed = self._is_stored or self._language in map(language_of, offered)
            if is_owed and linked.count(self._language) < _SECTION:  # with more, only the entry lacks its translation
                self._languages |= offered
                return False
        return True

    def is_left(self, url: str, target: str) -> bool:
        """Says whether a page's redirect leads out of the edition, as those of a withdrawn one do."""
        before, after = (language_of(split_locale(path_of(each))[0]) for each in (url, target))
        had_version, has_version = (is_within(version_in(each) or "", self._version) for each in (url, target))
        leaves_language = bool(self._language) and before == self._language != after
        return leaves_language or (bool(self._asked.version) and had_version and not has_version)

    def lack(self) -> Conclusion | None:
        """Says why nothing was harvested, if documentation was seen in other editions only."""
        if self._language in map(language_of, self._languages):
            said = Message("The site names the language “{lang}”, but its pages did not answer.", lang=self._language)
            return Conclusion(Verdict.INCONCLUSIVE, "edition_unread", said)
        if self._languages:
            names = ", ".join(sorted(self._languages)[:_NAMED])
            said = Message(
                "The documentation was not found in the language “{lang}”. It is in: {names}.",
                lang=self._language,
                names=names,
            )
            return Conclusion(Verdict.UNRESOLVED, "no_such_language", said)
        if not self._versions:
            return None
        seen = {name for offered in self._versions.values() for name in offered}
        if any(is_within(name, self._version) for name in seen):
            said = Message("The site names version {version}, but its pages did not answer.", version=self._version)
            return Conclusion(Verdict.INCONCLUSIVE, "edition_unread", said)
        names = ", ".join(sorted(seen, key=_rank, reverse=True)[:_NAMED])
        others = Message("The site names: {names}.", names=names) if names else Message("The site names no version.")
        said = Message("Version {version} of the documentation was not found.", version=self._version)
        return Conclusion(Verdict.UNRESOLVED, "no_such_version", sentences(said, others))

    async def _offered(self, entry: EntryPage) -> dict[str, str]:
        """Reads the versions, each with its address, in the entry's links and in the site's own list of them."""
        offered = dict(_linked_versions(entry.summary, entry.url))
        lists = (url for url in entry.summary.links if _LIST_OF_VERSIONS.search(url) and _is_near(url, entry.url))
        if listing := next(lists, None):
            offered = dict(_linked_versions((await self._pages.open(listing))[1], entry.url)) | offered
        if folder := _version_folder(entry.url):
            response = await self._pages.response(f"{folder[0]}versions.json")
            names = _IN_A_LIST.findall(response.text()) if response.ok else []
            offered = {name: f"{folder[0]}{name}/" for name in names} | offered
        return offered

    async def _guess(self, entry: EntryPage, pattern: tuple[str, str]) -> EntryPage | None:
        name, (before, after) = version_name(self._version), pattern
        for spelling in dict.fromkeys((self._version, name, f"v{name}", f"{name}.x")):
            self._guesses += 1
            if self._guesses > _GUESSES:
                break
            if moved := await self._open(entry, f"{before}{spelling}/{after}", spelling):
                is_catch_all = await self._open(entry, f"{before}{_NO_VERSION}/{after}", _NO_VERSION)
                return None if is_catch_all else moved
        return None

    async def _open(self, entry: EntryPage, url: str, name: str) -> EntryPage | None:
        response, summary = await self._pages.open(url)
        if not (response.ok and response.is_html) or await self._pages.access.obstacle_in(response):
            return None
        platform = await self._pages.read(url, recognise, response)
        moved = EntryPage(replace(entry.seed, root=None), response, summary, platform)
        # A version that is gone often redirects to the current one.
        has_left = _version_folder(url) and not _is_in(moved, name) and url != moved.url
        is_translated = entry.summary.language and summary.language not in ("", entry.summary.language)
        return None if has_left or is_translated else moved


def saved_edition(entry: EntryPage | None, declared: str | None, asked_version: str | None) -> Edition:
    """Tells a harvest's edition from the entry of its largest root, and the language that most pages declare."""
    if entry is None:
        return Edition()
    locale = split_locale(path_of(entry.url))[0]
    # A translation often keeps its template's `lang="en"`, and `/it/` or `/hr/` may be no language at all.
    is_translation = locale and language_of(declared) in ("", "en") and is_clear_locale(locale)
    lang = language_of(locale) if is_translation and language_of(locale) != language_of(declared) else declared
    version = version_of(entry)
    is_more_exact = version and asked_version and version_name(version).startswith(f"{version_name(asked_version)}.")
    if asked_version and not is_more_exact:
        version = asked_version
    return Edition(lang and language_tag(lang), version)


def version_of(entry: EntryPage) -> str | None:
    """Reads an entry's version in its address or, where that has none or only `stable`, in its title or its menu."""
    named = version_in(entry.url)
    if named and named[-1].isdigit():
        return named
    return named if named and named.endswith(".x") else _stated(entry.response, entry.summary) or named


def _is_in(entry: EntryPage, version: str) -> bool:
    return any(is_within(name or "", version) for name in (version_in(entry.url), version_of(entry)))


def version_in(url: str) -> str | None:
    if folder := _version_folder(url):
        return folder[1]
    host = _IN_A_HOST.match(host_of(url))
    return host[1].replace("-", ".") if host else None


def _stated(response: Response, summary: PageSummary) -> str | None:
    if response.is_html and (found := _IN_A_TITLE.search(Markup(response).text("title"))):
        return found[1] or found[2]
    own = (text for url, text in summary.links.items() if url.rstrip("/") == summary.url.rstrip("/"))
    return next((found[1] for text in own if (found := _IN_A_MENU.fullmatch(text))), None)


def _version_folder(url: str) -> tuple[str, str, str] | None:
    """Cuts an address at its version: what is before, the version as the address spells it, and what is after."""
    path = path_of(url)
    for _, name, _ in version_folders(url):
        is_number = re.fullmatch(r"\d+|20\d\d-.*", name)  # alone, it is as often a page's or a chapter's
        found = re.search(rf"(?<=[/_-]){re.escape(name)}(?:/|$)", path, re.I)
        if found and (not is_number or (found[0].endswith("/") and "doc" in origin_of(url) + path[: found.start()])):
            return origin_of(url) + path[: found.start()], found[0].rstrip("/"), path[found.end() :]
    return None


def _address_patterns(url: str) -> list[tuple[str, str]]:
    """Gives what may stand before and after a version: in place of the address's own, or else after a folder."""
    if folder := _version_folder(url):
        return list(dict.fromkeys([(folder[0], folder[2]), (folder[0], "")]))
    path = path_of(url)
    ends = [found.end() for found in re.finditer("/", path)][:3]
    return [(origin_of(url) + path[:end], path[end:]) for end in reversed(ends)]


def _linked_versions(summary: PageSummary, entry: str) -> Iterator[tuple[str, str]]:
    """Of several links to one version, the one that is most like the entry comes last."""
    folder = _version_folder(entry)
    for url in sorted(summary.links, key=lambda url: (_shared(url, entry), -len(url))):
        if not _is_near(url, entry):
            continue
        labelled, linked = _IN_A_MENU.fullmatch(summary.links[url]), _version_folder(url)
        is_beside = linked and (linked[0] == folder[0] if folder else entry.startswith(linked[0]))
        if (name := version_in(url)) and (is_beside or labelled or not linked):
            yield name, url
        if labelled and (name or entry.startswith(url)) and not (name and is_within(name, labelled[1])):
            yield labelled[1], url  # the current version, at an address with no number


def _shared(url: str, other: str) -> int:
    return len(set(url.split("/")) & set(other.split("/")))


def _is_near(url: str, other: str) -> bool:
    return registrable_domain(host_of(url)) == registrable_domain(host_of(other))


def _languages_of(summary: PageSummary) -> Iterable[str]:
    own = split_locale(path_of(summary.url))[1].rstrip("/")
    places = (split_locale(path_of(url)) for url in summary.links if _is_near(url, summary.url))
    linked = (locale for locale, path in places if locale and path.rstrip("/") == own)
    return (language_tag(tag) for tag in (summary.language, *summary.translations, *linked) if tag != "x-default")


def _rank(name: str) -> tuple[list[int], str]:
    return [int(number[:9]) for number in re.findall(r"\d+", name)], name
