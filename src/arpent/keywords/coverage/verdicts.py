"""Says of each keyword that has no target whether a page covers it, and with which passage."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from arpent.core.paging import CHUNK
from arpent.core.progress import OnProgress, Progress
from arpent.keywords.coverage.ranking import Match, Ranker
from arpent.keywords.coverage.site_text import NAME, OPENING, Section, SiteText
from arpent.keywords.coverage.subjects import group_gaps
from arpent.keywords.coverage.word_index import WordIndex
from arpent.keywords.models.keywords import Coverage, Verdict
from arpent.search.meaning.passages import cut, led_by
from arpent.search.words import split_words

if TYPE_CHECKING:
    from arpent.keywords.coverage.meaning import SiteMeaning

_QUOTE_LENGTH = 200  # characters, about
_TELLING_SHARE = 0.6  # of a keyword's words, by rarity, from which a passage is quoted for its words


def judge_keywords(
    site: SiteText,
    keywords: Sequence[str],
    meaning: "SiteMeaning | None",
    *,
    was_read: bool,
    on_progress: OnProgress = lambda progress: None,
) -> Iterator[Verdict]:
    """Gives a verdict for each keyword, in no order. The keywords come by demand, so the first names a subject."""
    ranker, gaps = Ranker(site, keywords, meaning), []
    by_page: dict[int, list[tuple[str, Match]]] = {}
    for done, (keyword, matches) in enumerate(zip(keywords, ranker.matches(), strict=True)):
        if done % CHUNK == 0:
            on_progress(Progress("map", done, len(keywords)))
        if matches and matches[0].fit >= 1:
            by_page.setdefault(matches[0].page, []).append((keyword, matches[0]))
        else:
            gaps.append(keyword)
    if meaning:
        meaning.unload()  # so that the verdicts take the vectors' place in memory
    for page, sections in site.sections(by_page):
        quote = _quoter(site, page, sections, ranker.indexes[site.languages[page]])
        for keyword, match in by_page[page]:
            yield Verdict(keyword, Coverage.LIKELY, site.pages[page].url, quote(keyword, match.part))
    if not was_read:
        yield from (Verdict(keyword, Coverage.UNKNOWN) for keyword in gaps)
    elif gaps:
        subjects, language = list(map(ranker.subject, gaps)), ranker.main_wording.language
        stems = [tuple(language.keyword_stems(split_words(subject))) for subject in subjects]
        groups = group_gaps(stems, meaning.closeness_among(subjects) if meaning else None)
        yield from (Verdict(keyword, Coverage.GAP, subject=gaps[at]) for keyword, at in zip(gaps, groups, strict=True))


def _quoter(
    site: SiteText, page: int, sections: Sequence[Section], index: WordIndex
) -> Callable[[str, int | None], str]:
    """Gives a function that quotes a page for a keyword: where its words are, or else where its meaning is."""
    language, outline = site.wordings[site.languages[page]].language, site.outline(page, sections)
    pieces = [
        piece
        for heading, text in (Section(site.names[page], site.pages[page].description), *sections)
        for piece in cut(led_by(heading, text), _QUOTE_LENGTH)
    ]
    places: dict[int, list[int]] = {}
    for at, piece in enumerate(pieces):
        for stem in language.page_stems(split_words(piece)):
            places.setdefault(stem, []).append(at)

    def quote(keyword: str, part: int | None) -> str:
        stems, held = index.query(keyword).stems, dict[int, float]()
        for stem in stems:
            for at in places.get(stem, ()):
                held[at] = held.get(at, 0) + index.rarity(stem)
        best = max(sorted(held), key=lambda at: round(held[at], 6), default=None)
        if best is not None and (part is None or held[best] >= _TELLING_SHARE * sum(map(index.rarity, stems))):
            return pieces[best]
        is_own = part is not None and OPENING < part < len(outline)
        passage = outline[part] if part and is_own else led_by(outline[NAME], outline[OPENING])
        return next(iter(cut(passage, _QUOTE_LENGTH)), site.pages[page].url)

    return quote
