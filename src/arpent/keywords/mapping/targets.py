"""Gives each keyword its target page: manual, gsc, content, then text. A pure function of stored facts."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from arpent.core.paging import chunks
from arpent.core.urls import loose_key
from arpent.keywords.mapping.inventory import Inventory, redirects
from arpent.keywords.mapping.text_matches import NEEDED_SCORE, TextMatch, TextMatcher
from arpent.keywords.merge import (
    Gives,
    current_pairs,
    from_one_import,
    gives_clicks,
    gives_impressions,
    gives_position,
    mean_position,
    newest_giving,
)
from arpent.keywords.models.keywords import Keyword, MappablePage, MappedKeyword, Ranking, RankingPage, Source

_BATCH = 100_000  # keywords held at once


class _Choice(NamedTuple):
    url: str | None
    source: Source | None
    reason: str
    score: int | None = None


def map_keywords(keywords: Iterable[Keyword], inventory: Inventory) -> Iterator[MappedKeyword]:
    """One result for each keyword, in their order. The keywords may be a stream."""
    matcher = TextMatcher(inventory)
    for batch in chunks(keywords, _BATCH):
        for keyword, match in zip(batch, matcher.match([keyword.text for keyword in batch]), strict=True):
            ranked = _ranking_pages(current_pairs(keyword.rankings), inventory)
            choice = (
                _manual(keyword, inventory)
                or _ranking(keyword, ranked, inventory)
                or _content(keyword, inventory)
                or _text(match)
                or _gap(keyword, ranked, inventory, match)
            )
            yield _mapped(keyword, choice, ranked, inventory)


def _manual(keyword: Keyword, inventory: Inventory) -> _Choice | None:
    page = inventory.get(keyword.manual_url or "")
    if page is None:
        return None
    caveat = "" if page.seen and page.indexable else f", although it {_fault(page)}"
    return _Choice(page.url, Source.MANUAL, f"A person chose this page{caveat}.")


def _ranking(keyword: Keyword, ranked: Sequence[RankingPage], inventory: Inventory) -> _Choice | None:
    page = inventory.get(ranked[0].url) if ranked else None
    target = inventory.destination(page)
    if page is None or target is None:
        return None
    best = ranked[0]
    if best.clicks:
        claim = f"gets the most clicks for the keyword ({best.clicks:,})"
    elif best.impressions:
        claim = f"gets the most impressions for the keyword ({best.impressions:,})"
    elif best.position:
        claim = f"ranks best for the keyword (position {best.position:g})"
    else:
        claim = "is paired with the keyword in the ranking data"
    reason = _sentence(page, target, claim)
    if best.as_of and _has_newer_totals(keyword.rankings):
        reason += f" That was as of {best.as_of}."
    return _Choice(target.url, Source.GSC, reason)


def _has_newer_totals(rankings: Sequence[Ranking]) -> bool:
    """Whether the keyword's own figures were imported after all its pages."""
    return not from_one_import(rankings) and not any(r.url and r.import_id == rankings[-1].import_id for r in rankings)


def _content(keyword: Keyword, inventory: Inventory) -> _Choice | None:
    for page in map(inventory.find_seen, keyword.content_urls):
        if page and (target := inventory.destination(page)):
            return _Choice(target.url, Source.CONTENT, _sentence(page, target, "was written for the keyword"))
    return None


def _text(match: TextMatch | None) -> _Choice | None:
    if match is None or match.score < NEEDED_SCORE:
        return None
    claim = f"has the keyword's words in its {', '.join(match.fields[:-1])} and {match.fields[-1]}"
    return _Choice(match.target.url, Source.TEXT, _sentence(match.page, match.target, claim), match.score)


def _gap(keyword: Keyword, ranked: Sequence[RankingPage], inventory: Inventory, near: TextMatch | None) -> _Choice:
    if not inventory:
        return _Choice(None, None, "No page of the site has been crawled yet.")
    no_text = "no indexable page has the keyword's words in two of its path, H1 and title"
    no_text += f"; {near.page.url} has them in its title only." if near else "."
    if not ranked and not keyword.content_urls:
        return _Choice(None, None, f"N{no_text[1:]}")
    url, role = (ranked[0].url, "ranks") if ranked else (keyword.content_urls[0], "was written for it")
    return _Choice(None, None, f"{url} {role} but {_fault(inventory.find_seen(url))}, and {no_text}")


def _fault(page: MappablePage | None) -> str:
    return "is not in the inventory" if page is None else "is not indexable" if page.seen else "left the last crawl"


def _sentence(page: MappablePage, target: MappablePage, claim: str) -> str:
    if page.url == target.url:
        return f"This page {claim}."
    return f"{page.url} {claim}, and {'redirects to this page' if redirects(page) else 'names this page as canonical'}."


def _ranking_pages(rankings: Sequence[Ranking], inventory: Inventory) -> tuple[RankingPage, ...]:
    groups: dict[str, list[Ranking]] = {}
    unknown: dict[str | None, str] = {}
    for ranking in rankings:
        if ranking.url:
            page = inventory.find_seen(ranking.url)
            url = page.url if page else unknown.setdefault(loose_key(ranking.url), ranking.url)
            groups.setdefault(url, []).append(ranking)
    pages = (RankingPage(url, url in inventory, *_summed(group), _date(group)) for url, group in groups.items())
    return tuple(sorted(pages, key=_standing))


def _standing(page: RankingPage) -> tuple[int, int, float, int, str]:
    return -(page.clicks or 0), -(page.impressions or 0), page.position or float("inf"), len(page.url), page.url


def _summed(rankings: Sequence[Ranking]) -> tuple[int | None, int | None, float | None]:
    # Only a measured row has impressions, so a rank tracker's position counts only where there is no other.
    position = mean_position([(ranking.position, ranking.impressions) for ranking in rankings])
    return (
        _total([ranking.clicks for ranking in rankings]),
        _total([ranking.impressions for ranking in rankings]),
        position and round(position, 2),
    )


def _date(rankings: Sequence[Ranking]) -> str | None:
    """The date of a page's figures. As in `_summed`, measured rows come before a rank tracker's."""
    if from_one_import(rankings):
        return rankings[-1].as_of
    return next((ranking for ranking in reversed(rankings) if ranking.measured), rankings[-1]).as_of


def _total(figures: Sequence[int | None]) -> int | None:
    given = [figure for figure in figures if figure is not None]
    return sum(given) if given else None


def _counted(rankings: Sequence[Ranking], gives: Gives) -> list[Ranking]:
    """The newest rankings that give a figure. Where one import has pairs and totals, the pairs are taken."""
    newest = newest_giving(rankings, gives)
    with_pairs = {ranking.import_id for ranking in newest if ranking.url}
    return [ranking for ranking in newest if ranking.url or ranking.import_id not in with_pairs]


def _figures(
    rankings: Sequence[Ranking], ranked: Sequence[RankingPage], inventory: Inventory
) -> tuple[int | None, int | None, float | None]:
    """Clicks, impressions and position, each from the newest import that has it: by its pages, or the query's own."""
    if from_one_import(rankings):
        clicks, impressions = _total([page.clicks for page in ranked]), _total([page.impressions for page in ranked])
    else:
        clicks = _total([ranking.clicks for ranking in _counted(rankings, gives_clicks)])
        impressions = _total([ranking.impressions for ranking in _counted(rankings, gives_impressions)])
        rankings = newest_giving(rankings, gives_position)
        ranked = _ranking_pages(rankings, inventory)
    own_clicks, own_impressions, own_position = _summed([own for own in rankings if own.url is None])
    return (
        own_clicks if clicks is None else clicks,
        own_impressions if impressions is None else impressions,
        (ranked[0].position if ranked else None) or own_position,
    )


def _mapped(keyword: Keyword, choice: _Choice, ranked: tuple[RankingPage, ...], inventory: Inventory) -> MappedKeyword:
    clicks, impressions, position = _figures(keyword.rankings, ranked, inventory)
    return MappedKeyword(
        keyword=keyword.text,
        target_url=choice.url,
        source=choice.source,
        score=choice.score,
        reason=choice.reason,
        ranking_url=ranked[0].url if ranked else None,
        clicks=clicks,
        impressions=impressions,
        position=position,
        volume=keyword.volume,
        pages=ranked,
    )
