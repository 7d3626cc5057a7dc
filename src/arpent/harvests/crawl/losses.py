"""The pages of a root that could not be read: which of them count against it, and when to stop asking."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, MutableMapping

from arpent.core import limits
from arpent.core.messages import Message
from arpent.core.spill_store import Keys, Queue, SpillStore
from arpent.harvests.models.findings import Cause, Obstacle, PageCounts
from arpent.harvests.models.manifests import ListedPage
from arpent.harvests.run.verdicts import describe

CLOSED_IN_A_ROW = 25  # after so many, the rest would only be refused or time out one by one
_MANY_ALIKE = 4  # fewer are the aliases of one page, or a few dead entries of a list
_FIRST_TRIES = 15  # links to a folder; of the others, one in as many is tried
STOPPING = (Cause.CHALLENGED, Cause.REFUSED, Cause.RATE_LIMITED, Cause.NO_ANSWER)


class Losses:
    def __init__(self, counts: PageCounts, spill: SpillStore) -> None:
        self.unread: MutableMapping[str, Obstacle | None] = spill.mapping()  # with no obstacle, it does not exist
        self._counts = counts
        self._doubted: Obstacle | None = None  # the first
        self._doubts = 0
        self._cut: set[str] = set()
        self._alike: MutableMapping[str, list[Obstacle]] = spill.mapping()  # the first few pages, by their answer
        self._closed_in_a_row = 0

    def gone(self, url: str, *, listed: bool) -> None:
        self._counts.listed_gone += listed
        self.unread[url] = None

    def lose(self, url: str, obstacle: Obstacle) -> None:
        self._counts.miss(obstacle)
        self._counts.note(url, describe(obstacle))
        self.unread[url] = obstacle

    def suspect(self, answer: str, obstacle: Obstacle) -> None:
        """Notes a page that gave no text of its own. Once many have given that answer, they all count as lost."""
        pages = [*self._alike.get(answer, ()), obstacle]
        if len(pages) <= _MANY_ALIKE:
            self._alike[answer] = pages
        if len(pages) >= _MANY_ALIKE:
            for each in pages if len(pages) == _MANY_ALIKE else [obstacle]:
                self.lose(each.url, each)

    def cut(self, url: str, *, is_download: bool = True) -> None:
        self._counts.cut_pages += 1
        self._cut.add(url)
        download = Message("Only the first {size} MB of {url} were read.", size=limits.DOCUMENT_BYTES // 10**6, url=url)
        self._counts.note(url, download if is_download else describe(Obstacle(Cause.CUT_SHORT, url)))

    def excuse_cuts(self, unwanted: Container[str]) -> None:
        """Takes back the cuts of the pages that are not wanted after all."""
        for url in [url for url in self._cut if url in unwanted]:
            self._cut.remove(url)
            self._counts.cut_pages -= 1
            self._counts.faults.pop(url, None)

    def doubt(self, obstacle: Obstacle) -> None:
        """Notes a 403 or a 200 from a site that also answers so for a page that does not exist."""
        self._doubted = self._doubted or obstacle
        self._doubts += 1

    def settle_doubts(self) -> None:
        if self._doubted and self._doubts > self._counts.saved:  # too many for dead links
            self._counts.miss(self._doubted, self._doubts)
        self._doubted, self._doubts = None, 0

    def cancel(self, url: str, *, listed: bool) -> None:
        """Takes back the loss of a page that was read after all."""
        counts, obstacle = self._counts, self.unread.pop(url)
        counts.faults.pop(url, None)
        if obstacle is None:
            counts.listed_gone -= listed
            return
        cause = obstacle.cause
        counts.unseen -= Counter([cause])
        if not counts.unseen[cause]:
            counts.examples.pop(cause, None)
        elif counts.examples[cause] == obstacle:
            others = (each for each in self.unread.values() if each and each.cause == cause)
            counts.examples[cause] = next(others, obstacle)

    def is_shut_out(self, obstacle: Obstacle | None) -> bool:
        """Whether the site has refused too many pages in a row. It must be told of each answer in turn."""
        self._closed_in_a_row = self._closed_in_a_row + 1 if obstacle and obstacle.cause in STOPPING else 0
        return self._closed_in_a_row >= CLOSED_IN_A_ROW

    def give_up(self, obstacle: Obstacle, waiting: int) -> None:
        """What is left of the list is lost too or, with no list, the links that were waiting."""
        counts = self._counts
        left = (
            counts.listed - counts.listed_seen - counts.listed_gone - counts.unseen.total()
            if counts.listed
            else waiting
        )
        if left > 0:
            counts.miss(obstacle, left)


class UntriedFolders:
    """Holds back most links to a folder until one of its pages answers, since a whole folder is often removed."""

    def __init__(self, root: str, spill: SpillStore) -> None:
        self._root, self._spill = root, spill
        self._alive: Keys[str] = spill.keys()
        self._links: MutableMapping[str, int] = spill.mapping()
        self._held: dict[str, Queue[ListedPage]] = {}

    def holds_back(self, page: ListedPage) -> bool:
        folder = self._folder(page.url)
        if not folder or folder in self._alive:
            return False
        count = self._links[folder] = self._links.get(folder, 0) + 1
        if count <= _FIRST_TRIES or count % _FIRST_TRIES == 0:
            return False
        self._held.setdefault(folder, self._spill.queue()).append(page)
        return True

    def release(self, url: str) -> Iterable[ListedPage]:
        """Notes an answer other than "no such page", and gives the links that waited for it."""
        folder = self._folder(url)
        self._alive.add(folder)
        return self._held.pop(folder, ())

    def held(self) -> Iterator[str]:
        return (page.url for pages in self._held.values() for page in pages)

    def _folder(self, url: str) -> str:
        name, slash, _ = url.removeprefix(self._root).partition("?")[0].partition("/")
        return name if slash and url.startswith(self._root) else ""
