"""Moves an entry to the edition that is wanted: the vendor's own section, the language, the current version."""

import asyncio
from dataclasses import replace

from arpent.core.urls import host_of, origin_of, path_of, site_key
from arpent.harvests.fetch.page_cache import PageCache
from arpent.harvests.locate.languages import language_of, split_locale, translations_of
from arpent.harvests.locate.leads import EntryPage
from arpent.harvests.locate.roots import Vendor, own_section
from arpent.harvests.locate.versions import CURRENT, version_folders
from arpent.harvests.platforms.registry import recognise, twin_key


async def wanted_edition(pages: PageCache, vendor: Vendor, entry: EntryPage, lang: str | None) -> EntryPage:
    if not (entry.response.is_html and entry.response.ok):
        return entry
    entry = await _own_section(pages, vendor, entry)
    entry = await _in_wanted_language(pages, vendor, entry, lang or typed_language(vendor, entry))
    return await _current_edition(pages, vendor, entry)


def typed_language(vendor: Vendor, entry: EntryPage) -> str | None:
    """Gives the language of the address that the user typed. A bare host that names none leaves the choice open."""
    if not vendor.typed:
        return vendor.locale or None
    locale, path = split_locale(path_of(vendor.typed))
    language = entry.summary.language
    is_that_page = twin_key(entry.url) == twin_key(vendor.typed)
    is_precise = path != "/" or language in host_of(vendor.typed).split(".")[:-2]
    return locale or (language if is_that_page and is_precise else "") or None


async def _own_section(pages: PageCache, vendor: Vendor, entry: EntryPage) -> EntryPage:
    is_portal = entry.seed.source != "typed" and not entry.summary.has_code
    url = own_section(entry.url, entry.summary.links, vendor) if is_portal else None
    return (url and await _moved(pages, vendor, entry, url)) or entry


async def _in_wanted_language(pages: PageCache, vendor: Vendor, entry: EntryPage, lang: str | None) -> EntryPage:
    for wanted in dict.fromkeys(filter(None, (lang, "en"))):
        language = language_of(wanted)
        if entry.summary.language in (language, "" if language == "en" else None):
            return entry
        for url in _translations(entry, wanted)[:4]:
            moved = await _moved(pages, vendor, entry, url)
            if moved and moved.summary.language == language:
                return moved
        if not split_locale(path_of(entry.url))[0]:
            # Only the page's own word is believed here, since a site may answer for any address.
            moved = await _moved(pages, vendor, entry, f"{origin_of(entry.url)}/{language}{path_of(entry.url)}")
            if moved and language_of(moved.summary.lang) == language:
                return moved
    return entry


def _translations(entry: EntryPage, wanted: str) -> list[str]:
    language, summary = language_of(wanted), entry.summary
    tags = sorted(
        (tag for tag in summary.translations if language_of(tag) == language), key=lambda tag: tag != wanted.lower()
    )
    path = split_locale(path_of(entry.url))[1].rstrip("/")
    linked = (
        url
        for url in summary.links
        for locale, rest in [split_locale(path_of(url))]
        if language_of(locale) == language and rest.rstrip("/") == path and site_key(url) == site_key(entry.url)
    )
    return list(
        dict.fromkeys((*(summary.translations[tag] for tag in tags), *linked, *translations_of(entry.url, wanted)))
    )


async def _current_edition(pages: PageCache, vendor: Vendor, entry: EntryPage) -> EntryPage:
    """A vendor's own link often leads to an old version, which in turn links to the current one."""
    numbered = {above for above, name, _ in version_folders(entry.url) if name not in CURRENT and "." in name}
    is_typed = entry.seed.source == "typed" or (vendor.typed and any(version_folders(vendor.typed)))
    if is_typed or not numbered:
        return entry
    for url in entry.summary.links:
        if origin_of(url) == origin_of(entry.url) and any(
            above in numbered and name in CURRENT for above, name, _ in version_folders(url)
        ):
            return await _moved(pages, vendor, entry, url) or entry
    # The folder above the versions sends its visitors to the current one.
    moved = await _moved(pages, vendor, entry, origin_of(entry.url) + "/" + min(numbered, key=len).partition("/")[2])
    versions = {(above, name) for above, name, _ in version_folders(moved.url) if above in numbered} if moved else set()
    is_other = versions and versions.isdisjoint((above, name) for above, name, _ in version_folders(entry.url))
    return moved if moved and is_other and moved.summary.language == entry.summary.language else entry


async def _moved(pages: PageCache, vendor: Vendor, entry: EntryPage, url: str) -> EntryPage | None:
    response, summary = await pages.open(url)
    if not (response.ok and response.is_html) or await pages.access.obstacle_in(response):
        return None
    if vendor.home and summary.resembles(vendor.home) and entry.seed.source != "home":
        return None
    return EntryPage(replace(entry.seed, root=None), response, summary, await asyncio.to_thread(recognise, response))
