"""The indexable pages of one language that share a title, a description, an H1 or their text."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

from arpent.audits.context.page_index import PageIndex, some_pages
from arpent.audits.context.side_pages import is_side_page
from arpent.core.columns import ByteColumn
from arpent.core.urls import url_key
from arpent.html.fingerprints import BANDS, FINGERPRINT_BYTES, band_of, shared_percent
from arpent.sites.facts import Facts

_FEWEST_WORDS = 20  # below that, pages are alike for being empty
_NEIGHBOURS = 2  # compared with each page of a band, so that a large band costs no more for each page
_BUCKETS = 256


class Duplicates:
    """Finds the pages that are alike. Note every page, and then compare them."""

    def __init__(self, index: PageIndex) -> None:
        self._index = index
        self._hashes = {field: array("q") for field in ("title", "meta_description", "h1", "text")}  # 0 for none
        self._sharing: dict[str, tuple[array[int], array[int]]] = {}
        self._audiences = array("q")
        self._words = array("i")
        self._sketches = ByteColumn()
        self._nearest = array("i")
        self._leaders = array("i")  # each page's way to the first of its near copies
        self._percents = bytearray()

    def note(self, page: Facts, *, indexable: bool) -> None:
        language = (page.lang or "").lower().replace("_", "-")
        h1 = page.h1 if indexable and not is_side_page(page) else None  # the pages of a list share theirs
        for field, text in (("title", page.title), ("meta_description", page.meta_description), ("h1", h1)):
            self._hashes[field].append(hash((language, text)) if indexable and text else 0)
        words = page.own_words or 0
        mark = page.fingerprint if indexable and words >= _FEWEST_WORDS else None
        # One text for several countries is what hreflang is for.
        audience = hash((language, *(code for code, url in page.alternates if url == page.url)))
        self._hashes["text"].append(hash((audience, words, mark)) if mark else 0)
        sketch = mark if mark and len(mark) == FINGERPRINT_BYTES else None
        self._audiences.append(audience)
        self._words.append(words if sketch else 0)
        self._sketches.append(sketch or b"")

    def compare(self, least_percent: int) -> None:
        size = len(self._words)
        while self._hashes:
            field, hashes = self._hashes.popitem()
            counts, others = self._sharing[field] = array("i", [0]) * size, array("i", [0]) * size
            for group in _groups(hashes):
                for position in group:
                    counts[position], others[position] = len(group) - 1, group[position == group[0]]
        self._nearest, self._percents = array("i", [0]) * size, bytearray(size)
        self._leaders = array("i", range(size))
        counts, others = self._sharing["text"]
        for position in compress(range(size), counts):
            if others[position] < position:
                self._words[position] = 0  # the first of its exact copies stands for it
        for band in range(BANDS):
            self._compare_band(band, least_percent)
        self._sketches, self._audiences = ByteColumn(), array("q")

    def sharing(self, page: Facts, field: str) -> str | None:
        counts, others = self._sharing[field]
        position = self._index.position(page)
        return some_pages(counts[position], self._index.urls[others[position]]) if counts[position] else None

    def are_alike(self, page: Facts, url: str, field: str) -> bool:
        """Tells whether the page shares that field with the one at `url`, which the index has."""
        counts, others = self._sharing[field]
        pair = self._index.position(page), self._index.positions[url_key(url)]
        return all(counts[at] for at in pair) and len({min(at, others[at]) for at in pair}) == 1

    def near(self, page: Facts) -> tuple[int, str] | None:
        """Gives the share of text that the page has in common with its nearest copy, and that copy."""
        position = self._index.position(page)
        percent = self._percents[position]
        return (percent, self._index.urls[self._nearest[position]]) if percent else None

    def first_copy(self, page: Facts) -> str:
        """Gives the first of the pages that have exactly its text."""
        position = self._index.position(page)
        return self._index.urls[min(position, self._sharing["text"][1][position])]

    def first_near_copy(self, page: Facts) -> str:
        """Gives the first of the pages that it is joined to, from one near copy to the next."""
        return self._index.urls[self._leader_of(self._index.position(page))]

    def _leader_of(self, position: int) -> int:
        leaders = self._leaders
        while leaders[position] != position:
            leaders[position] = position = leaders[leaders[position]]
        return position

    def _compare_band(self, band: int, least_percent: int) -> None:
        words, percents, sketches = self._words, self._percents, self._sketches
        pages = zip(words, self._audiences, sketches, strict=True)
        bands = (count and audience ^ band_of(sketch, band) for count, audience, sketch in pages)
        for alike in _groups(array("q", bands)):
            group = array("i", sorted(alike, key=words.__getitem__))
            for rank, longer in enumerate(group):
                for shorter in group[max(0, rank - _NEIGHBOURS) : rank]:
                    if (percents[longer] and percents[shorter]) or 100 * words[shorter] < least_percent * words[longer]:
                        continue
                    if (percent := shared_percent(sketches[shorter], sketches[longer])) >= least_percent:
                        for one, other in ((shorter, longer), (longer, shorter)):
                            percents[one], self._nearest[one] = percent, other
                        first, second = sorted(map(self._leader_of, (shorter, longer)))
                        self._leaders[second] = first


def _groups(hashes: Sequence[int]) -> Iterator[Sequence[int]]:
    """Gives the positions of each hash that comes more than once, in order. Buckets keep the memory small."""
    buckets = [array("i") for _ in range(_BUCKETS)]
    for at in compress(range(len(hashes)), hashes):
        buckets[hashes[at] % _BUCKETS].append(at)
    for bucket in filter(None, buckets):
        repeated = {value: array("i") for value, count in Counter(map(hashes.__getitem__, bucket)).items() if count > 1}
        for at in bucket if repeated else ():
            if hashes[at] in repeated:
                repeated[hashes[at]].append(at)
        yield from repeated.values()
