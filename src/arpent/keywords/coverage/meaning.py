"""A site's passages by their meaning. It needs the extra `meaning`, so it is imported once a model is loaded."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain
from statistics import median
from typing import NamedTuple

import numpy as np

from arpent.core.paging import CHUNK, chunks
from arpent.core.progress import OnProgress, Progress
from arpent.core.sites import Site
from arpent.db.database import Database
from arpent.db.workspace import Workspace
from arpent.keywords.coverage.site_text import SiteText, spread
from arpent.keywords.store.site_text import StoredSite
from arpent.search.meaning.closeness import scale_of
from arpent.search.meaning.encoder import Encoder, Vectors, normalised
from arpent.search.meaning.index import Owner, PassageIndex, build_index, find_index, in_bytes
from arpent.search.meaning.nearest import LoadedIndex
from arpent.search.meaning.passages import Passage

_NEAREST = 24  # passages for each query
_SAMPLE, _FEWEST_PAGES = 64, 8  # that show how close a query is to the whole site; in fewer, most may really fit it
_OPENING_SHARE = 0.3  # of a page's overall closeness
_VERSION = 3  # raise it when pages are cut into other passages
_QUICK_PAGES = 25  # that are embedded while someone waits, in a few seconds at most


def index_pages(
    workspace: Workspace, site: Site, stored: StoredSite, encoder: Encoder, on_progress: OnProgress
) -> PassageIndex:
    """Gives the index of these pages, and first embeds the passages that no earlier index has."""
    if index := _current_index(workspace, site, stored, encoder):
        return index
    pages, done = len(stored.text.pages), set[int]()

    def counted() -> Iterator[Passage]:
        for passage in stored.text.passages(encoder.knows):
            done.add(passage.source)
            yield passage

    def report(progress: Progress) -> None:
        on_progress(Progress(progress.phase, len(done), pages))

    owner = Owner(workspace.organisation, site.id)
    return build_index(workspace.database, owner, encoder, _revision(stored), counted(), report)


def quick_index(workspace: Workspace, site: Site, stored: StoredSite, encoder: Encoder) -> PassageIndex | None:
    """Gives the index if it is there, or if the site is small enough to make it at once."""
    if len(stored.text.pages) <= _QUICK_PAGES:
        return index_pages(workspace, site, stored, encoder, lambda progress: None)
    return _current_index(workspace, site, stored, encoder)


def _current_index(workspace: Workspace, site: Site, stored: StoredSite, encoder: Encoder) -> PassageIndex | None:
    index = find_index(workspace.database, Owner(workspace.organisation, site.id), encoder)
    return index if index and index.revision == _revision(stored) else None


def _revision(stored: StoredSite) -> str:
    return f"{_VERSION} {stored.state}"


class Nearness(NamedTuple):
    closeness: float  # of the page's nearest passage, on the scale of `Scale`
    whole: float  # of its name and opening, which speak for all of it
    overall: float  # of all its passages taken as one, and of its opening
    part: int


class SiteMeaning:
    def __init__(self, database: Database, site: SiteText, encoder: Encoder, index: PassageIndex, queries: int) -> None:
        self.encoder, self.scale = encoder, scale_of(encoder)
        self._index = LoadedIndex(database, index, queries)
        self._numbers = {page.key: number for number, page in enumerate(site.pages)}
        keys, starts, counts = np.unique(self._index.entries["source"], return_index=True, return_counts=True)
        self._spans = {
            self._numbers[key]: range(start, start + count)
            for key, start, count in zip(keys.tolist(), starts.tolist(), counts.tolist(), strict=True)
            if key in self._numbers
        }

    @cached_property
    def _sample(self) -> Vectors:
        """The name and the opening of some pages, as pairs of vectors."""
        spans = spread([self._spans[page] for page in sorted(self._spans)], _SAMPLE)
        positions = np.array([at for span in spans for at in (span[0], span[:2][-1])])
        return self._index.vectors(positions).reshape(len(spans), 2, -1)

    def background(self, vector: Vectors) -> float:
        """Gives a query's closeness to the usual page. A brand's name alone brings it close to all of them."""
        if len(self._spans) < _FEWEST_PAGES:
            return 0.0
        return max(0.0, self.scale.closeness(median((self._sample @ vector).max(axis=1).tolist())))

    def __contains__(self, page: int) -> bool:
        """Tells whether a page was embedded, which one in a language that the model lacks is not."""
        return page in self._spans

    def nearest_pages(self, texts: Sequence[tuple[str, str]]) -> Iterator[tuple[Vectors, list[int]]]:
        """Gives the mean vector of two wordings of each text, and the pages of its nearest passages, nearest first."""
        places = {text: at for at, text in enumerate(dict.fromkeys(chain.from_iterable(texts)))}
        each_vector = self.encoder.encode(list(places))
        vectors = each_vector[np.array([[places[text] for text in pair] for pair in texts])].mean(axis=1)
        for vector, found in zip(vectors, self._index.nearest(normalised(vectors), _NEAREST), strict=True):
            keys = dict.fromkeys(each.source for each in found)
            yield vector, [self._numbers[key] for key in keys if key in self._numbers]

    def nearness(self, vector: Vectors, pages: Collection[int]) -> dict[int, Nearness]:
        spans = {page: self._spans[page] for page in pages if page in self._spans}
        if not spans:
            return {}
        positions = np.array([at for span in spans.values() for at in span])
        vectors, starts = self._index.vectors(positions), [0, *accumulate(map(len, spans.values()))][:-1]
        cosines, centres = (vectors @ vector).tolist(), (normalised(np.add.reduceat(vectors, starts)) @ vector).tolist()
        found = {}
        for (page, span), start, centre in zip(spans.items(), starts, centres, strict=True):
            own = cosines[start : start + len(span)]
            overall = _OPENING_SHARE * own[:2][-1] + (1 - _OPENING_SHARE) * centre
            part = int(self._index.entries["part"][span[own.index(max(own))]])
            closeness, whole, overall = map(self.scale.closeness, (max(own), max(own[:2]), overall))
            found[page] = Nearness(closeness, whole, overall, part)
        return found

    def unload(self) -> None:
        """Frees the passages' vectors. Texts can still be compared with one another."""
        del self._index

    def closeness_among(self, texts: Sequence[str]) -> Callable[[int, int], float]:
        """Gives a function of the places of two texts."""
        vectors = np.concatenate([in_bytes(self.encoder.encode(some)) for some in chunks(texts, CHUNK)])
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.int32)).tolist()

        def closeness(first: int, second: int) -> float:
            product = float(vectors[first].astype(np.float32) @ vectors[second])
            return self.scale.closeness(product / (lengths[first] * lengths[second]))

        return closeness

    def between(self, first: int, second: int) -> float:
        """Gives the closeness of two embedded pages, by their names and openings."""
        means = [self._index.vectors(np.array(self._spans[page][:2])).mean(axis=0) for page in (first, second)]
        one, other = normalised(np.array(means))
        return self.scale.closeness(float(one @ other))
