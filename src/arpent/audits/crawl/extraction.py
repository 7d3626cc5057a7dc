"""Runs a site's own extractors during a crawl, so that one that fails or runs away costs only itself."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from arpent.audits.caveats import count_pages
from arpent.audits.extractors.custom import MAX_CHARACTERS, MAX_VALUES, SECONDS, Reading, run_extractors, with_extracted
from arpent.audits.models.extraction import CustomExtractor
from arpent.core.errors import InputError
from arpent.core.messages import Message
from arpent.core.responses import Response
from arpent.core.urls import url_key
from arpent.crawler.parsers import ParseFailed, Parsers
from arpent.sites.facts import Facts

_AT_ONCE = 4  # pages; those that are already sent when an expression first runs away each cost its whole time
_RUNAWAYS = 5  # after which an extractor is given up for the rest of the crawl
_TOO_SLOW = Reading(fault=Message("it took over {seconds} s", seconds=SECONDS))
_SAMPLE = Response("https://example.com/", "https://example.com/", 200, body=b"<title>A</title><p><a href=/>A</a>")


class Extraction:
    def __init__(self, extractors: Sequence[CustomExtractor], parsers: Parsers) -> None:
        self.extractors, self._parsers = extractors, parsers
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self._runaways: Counter[CustomExtractor] = Counter()
        # By their pages' keys, since a page is read twice when scripts are run.
        self._missed: defaultdict[CustomExtractor, set[int]] = defaultdict(set)
        self._cut: defaultdict[CustomExtractor, set[int]] = defaultdict(set)
        self._faults: dict[CustomExtractor, str] = {}

    async def added_to(self, page: Facts, response: Response) -> Facts:
        if not (self.extractors and page.has_content):
            return page
        readings = await self.read(response)
        for each, reading in readings.items():
            if reading.fault:
                self._missed[each].add(url_key(page.url))
                self._faults[each] = reading.fault
            elif reading.is_cut:
                self._cut[each].add(url_key(page.url))
        found = ((each.name, each.version, None if got.fault else got.values) for each, got in readings.items())
        return with_extracted(page, found)

    def is_whole(self, url: str) -> bool:
        """Tells whether no extractor failed on the page, or found too much there."""
        return not any(url_key(url) in keys for keys in (*self._missed.values(), *self._cut.values()))

    async def read(self, response: Response) -> dict[CustomExtractor, Reading]:
        """Runs the extractors together, and alone each one that has run away before."""
        readings = dict.fromkeys(self.extractors, _TOO_SLOW)
        async with self._turns:
            suspects = [each for each in self.extractors if self._runaways[each]]
            readings |= await self._run(response, [each for each in self.extractors if each not in suspects])
            for each in suspects:
                readings |= await self._run(response, [each])
        return readings

    async def _run(self, response: Response, extractors: list[CustomExtractor]) -> dict[CustomExtractor, Reading]:
        if not (extractors := [each for each in extractors if self._runaways[each] < _RUNAWAYS]):
            return {}
        try:
            found = await self._parsers.call(run_extractors, response, [each.expression for each in extractors])
        except ParseFailed:
            if len(extractors) == 1:
                self._runaways[extractors[0]] += 1
                return {}
            return {key: got for each in extractors for key, got in (await self._run(response, [each])).items()}
        return dict(zip(extractors, found, strict=True))

    def warnings(self) -> Iterator[str]:
        for each, keys in self._missed.items():
            pages, cause = count_pages(len(keys)), self._faults[each]
            if self._runaways[each] >= _RUNAWAYS:
                cause = Message("{cause} on several, and was not run on the others", cause=cause)
            yield Message(
                "The extractor {name} could not read {pages}: {cause}.", name=each.name, pages=pages, cause=cause
            )
        for each, keys in self._cut.items():
            yield Message(
                "The extractor {name} found too much on {pages}. A page keeps {values} values or {length} characters.",
                name=each.name,
                pages=count_pages(len(keys)),
                values=MAX_VALUES,
                length=MAX_CHARACTERS,
            )


async def try_extractors(extractors: Sequence[CustomExtractor]) -> None:
    """Refuses an extractor that fails even on a tiny page."""
    async with Parsers() as parsers:
        readings = await Extraction(extractors, parsers).read(_SAMPLE)
    for each, reading in readings.items():
        if reading.fault:
            raise InputError(
                Message("The extractor {name} cannot be used: {cause}.", name=each.name, cause=reading.fault)
            )
