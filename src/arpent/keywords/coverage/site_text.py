"""What a site's indexable pages say, without what they repeat of each other, and the passages that are embedded."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from arpent.core.paging import CHUNK, chunks
from arpent.html.page_text import TextBlock, text_blocks
from arpent.keywords.mapping.text_matches import site_language
from arpent.keywords.mapping.wording import Wording
from arpent.keywords.models.keywords import MappablePage
from arpent.search.languages import language_of_text
from arpent.search.meaning.passages import Passage, cut, led_by
from arpent.search.words import language_code, split_words

T = TypeVar("T")
ReadTexts = Callable[[Collection[int]], Iterable[tuple[int, bytes]]]

NAME, OPENING = 0, 1  # the first two passages of a page
PAGE_CHARACTERS = 200_000  # of a page's text; the rest is not read
SITE_PASSAGES = 150_000  # past which each page gets fewer
_MOST_PASSAGES, _FEWEST_PASSAGES = 16, 3  # of a page
_SECTION_LENGTH = 300  # characters, which say what a section is about at half the cost of a whole passage
_SAMPLE = 300  # pages, in which repeated text is looked for
_LANGUAGE_SAMPLE = 15  # pages
_FEWEST_REPEATS, _REPEATED_SHARE = 4, 0.1
_TEASER_WORDS = 3  # a shorter heading, such as "Installation", may equal another page's name by chance
_SEPARATOR = re.compile(r"(\s+[|·•»–—:-]+\s+|:\s+)")
_ORNAMENTS = re.compile(r"^(?:[A-Z]|\d+)(?:\.\d+)*\.\s+|[\s¶#§]+$")


class TextPage(NamedTuple):
    key: int
    url: str
    title: str
    h1: str
    description: str
    language: str
    text_key: int | None


class Section(NamedTuple):
    heading: str
    text: str  # a line for each paragraph


class SiteText:
    """Pages are numbered from the shortest URL on, which wins a tie."""

    def __init__(self, pages: Iterable[TextPage], read_texts: ReadTexts) -> None:
        self.pages = sorted(pages, key=lambda page: (len(page.url), page.url))
        self._read_texts = read_texts
        self.languages = self._languages()
        self.language = max(sorted(set(self.languages)), key=self.languages.count, default="en")
        self.wordings = {code: Wording(code) for code, _ in Counter(self.languages).most_common()}
        for page, code in zip(self.pages, self.languages, strict=True):
            self.wordings[code].add_title(self.wordings[code].language.page_stems(split_words(page.title)))
        parts = Counter(part for page in self.pages for part in {*_SEPARATOR.split(page.title)[::2], page.h1})
        self._common = _repeated(parts, len(self.pages))
        self.names = [self.name_of(page) for page in self.pages]
        self._every_name = set(self.names)
        self.lists: set[int] = set()  # of the pages read so far, those that mostly show other pages

    def mappable(self, number: int) -> MappablePage:
        page = self.pages[number]
        return MappablePage(page.url, title=page.title, h1=page.h1, lang=page.language)

    def name_of(self, page: TextPage) -> str:
        """Gives what a page calls itself: its H1, unless that is the site's, or else its own part of its title."""
        return _plain("" if page.h1 in self._common else page.h1) or self.own_title(page)

    def own_title(self, page: TextPage) -> str:
        pieces = ["", *_SEPARATOR.split(page.title)]
        own = [pair for pair in zip(pieces[::2], pieces[1::2], strict=True) if pair[1] not in self._common]
        return _plain("".join(list(chain.from_iterable(own))[1:]))

    def own_description(self, page: TextPage) -> str:
        says_nothing = page.description in self._furniture or page.description == page.title
        return "" if says_nothing else page.description[:_SECTION_LENGTH]

    def sections(self, numbers: Iterable[int] | None = None) -> Iterator[tuple[int, list[Section]]]:
        """Reads these pages, or all, in that order."""
        for number, blocks in self._blocks(range(len(self.pages)) if numbers is None else numbers):
            yield number, self._sections(number, blocks)

    def passages(self, knows: Callable[[str], bool]) -> Iterator[Passage]:
        """Gives the passages of the pages in the languages that a model knows."""
        for number, sections in self.sections(at for at, code in enumerate(self.languages) if knows(code)):
            name, page = self.names[number], self.pages[number]
            for part, text in enumerate(self.outline(number, sections)):
                if text:
                    yield Passage(page.key, part, led_by(name, text) if part != NAME else text)

    def outline(self, number: int, sections: Sequence[Section]) -> list[str]:
        """Sums a page up: its name, its opening, the start of each section and, if room is left, their rest."""
        page, name = self.pages[number], self.names[number]
        room = max(_FEWEST_PASSAGES, min(_MOST_PASSAGES, SITE_PASSAGES // len(self.pages))) - 2
        pieces = [cut(led_by(heading, text), _SECTION_LENGTH) for heading, text in sections] or [[""]]
        starts = spread([each[0] for each in pieces[1:]], room)
        rests = spread([piece for each in pieces for piece in each[1:]], room - len(starts))
        title = self.own_title(page)
        full_name = title if name in title else name if title in name else led_by(name, title)
        return [full_name, led_by(self.own_description(page), pieces[0][0]), *starts, *rests]

    def _languages(self) -> list[str]:
        """Gives each page's language. Many templates declare English whatever the text, so a sample is read."""
        declared = [language_code(page.language) for page in self.pages]
        doubtful = spread([at for at, code in enumerate(declared) if code in ("", "en")], _LANGUAGE_SAMPLE)
        found = Counter(
            language_of_text(" ".join(block.text for block in islice(blocks, _SAMPLE)), None)
            for _, blocks in self._blocks(doubtful)
        )
        for code, count in found.items():
            if code != "en" and 2 * count > len(doubtful):
                return [code if each in ("", "en") else each for each in declared]
        default = site_language(lambda: map(self.mappable, range(len(self.pages))))
        return [code or default for code in declared]

    def _blocks(self, numbers: Iterable[int]) -> Iterator[tuple[int, Iterator[TextBlock]]]:
        for some in chunks(numbers, CHUNK // 10):
            keys = [self.pages[number].text_key for number in some]
            packed = dict(self._read_texts({key for key in keys if key is not None}))
            for number, key in zip(some, keys, strict=True):
                yield number, text_blocks(packed[key]) if key in packed else iter(())

    def _sections(self, number: int, blocks: Iterable[TextBlock]) -> list[Section]:
        """Leaves out furniture, and what an index or an archive shows of other pages."""
        found: list[tuple[str, list[str]]] = [("", [])]
        name, room, borrowed, is_teaser = self.names[number], PAGE_CHARACTERS, 0, False
        for text, level in blocks:
            plain = _plain(text) if len(text) < _SECTION_LENGTH else text
            names_another = plain != name and plain in self._every_name and plain.count(" ") >= _TEASER_WORDS - 1
            is_teaser = names_another if level else is_teaser
            if is_teaser or names_another:
                is_in_menu = not is_teaser and text in self._furniture
                borrowed += 0 if is_in_menu else len(text)
                continue
            if plain == name:
                continue
            if text in self._furniture:
                if level:  # "Description" says nothing, but what follows it is the start of a section
                    found.append(("", []))
                continue
            if level:
                found.append((plain[:_SECTION_LENGTH], []))
            else:
                found[-1][1].append(text[:room])
            if (room := room - len(text)) <= 0:
                break
        if borrowed > 2 * (PAGE_CHARACTERS - room):
            self.lists.add(number)
        return [Section(heading, "\n".join(texts)) for heading, texts in found if heading or texts]

    @cached_property
    def _furniture(self) -> set[str]:
        # By key, so that a new page changes the sample, and with it the passages, as little as it can.
        sample = sorted(range(len(self.pages)), key=lambda number: self.pages[number].key)[:_SAMPLE]
        counts: Counter[str] = Counter()
        for number, blocks in self._blocks(sample):
            counts.update({self.pages[number].description, *(block.text for block in blocks)})
        return _repeated(counts, len(sample))


def _repeated(counts: Counter[str], pages: int) -> set[str]:
    least = max(_FEWEST_REPEATS, _REPEATED_SHARE * pages)
    return {text for text, count in counts.items() if count >= least}


def _plain(heading: str) -> str:
    return _ORNAMENTS.sub("", heading)


def spread(items: Sequence[T], count: int) -> Sequence[T]:
    """Takes at most `count`, at even steps."""
    return items if len(items) <= count else [items[at * len(items) // count] for at in range(count)]
