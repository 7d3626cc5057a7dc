"""Gives each keyword its target page: manual, gsc, content, then text. A pure function of stored facts."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from arpent.core.messages import Message, joined, sentences
from arpent.core.paging import chunks
from arpent.core.urls import loose_key
from arpent.keywords import merge
from arpent.keywords.mapping.inventory import Inventory, redirects
from arpent.keywords.mapping.text_matches import NEEDED_SCORE, TextMatch, TextMatcher
from arpent.keywords.models.keywords import Coverage, Keyword, MappablePage, MappedKeyword, Ranking, RankingPage, Source

_BATCH = 50_000  # keywords held at once
_NO_TEXT = Message("No indexable page has the keyword's words in two of its path, H1 and title")


class _Choice(NamedTuple):
    url: str | None
    source: Source | None
    reason: str
    score: int | None = None
    warning: str | None = None


def map_keywords(keywords: Iterable[Keyword], inventory: Inventory) -> Iterator[MappedKeyword]:
    """One result for each keyword, in their order. The keywords may be a stream."""
    matcher = TextMatcher(inventory)
    for batch in chunks(keywords, _BATCH):
        for keyword, match in zip(batch, matcher.match([keyword.text for keyword in batch]), strict=True):
            ranked = _ranking_pages(merge.current_pairs(keyword.rankings), inventory)
            choice = (
                _manual(keyword, inventory)
                or _ranking(keyword, ranked, inventory)
                or _content(keyword, inventory)
                or _text(match)
                or _no_target(keyword, ranked, inventory, match)
            )
            yield _mapped(keyword, choice, ranked, inventory)
        batch.clear()  # or it would be held while the next is read


def _manual(keyword: Keyword, inventory: Inventory) -> _Choice | None:
    page = inventory.get(keyword.manual_url or "")
    if page is None:
        return None
    if page.seen and page.indexable:
        return _Choice(page.url, Source.MANUAL, Message("A person chose this page."))
    reason = Message("A person chose this page, although it {fault}.", fault=_fault(page))
    return _Choice(page.url, Source.MANUAL, reason, warning=Message("The target {fault}.", fault=_fault(page)))


def _ranking(keyword: Keyword, ranked: Sequence[RankingPage], inventory: Inventory) -> _Choice | None:
    page = inventory.get(ranked[0].url) if ranked else None
    target = inventory.destination(page)
    if page is None or target is None:
        return None
    best = ranked[0]
    reason = _reason(page, target, _ranking_claim(best))
    if best.as_of and _has_newer_totals(keyword.rankings):
        reason = sentences(reason, Message("That was as of {day}.", day=best.as_of))
    return _Choice(target.url, Source.GSC, reason)


def _ranking_claim(best: RankingPage) -> str:
    if best.clicks:
        return Message("gets the most clicks for the keyword ({count})", count=best.clicks)
    if best.impressions:
        return Message("gets the most impressions for the keyword ({count})", count=best.impressions)
    if best.position:
        return Message("ranks best for the keyword (position {position})", position=f"{best.position:g}")
    return Message("is paired with the keyword in the ranking data")


def _has_newer_totals(rankings: Sequence[Ranking]) -> bool:
    """Whether the keyword's own figures were imported after all its pages."""
    return not merge.from_one_import(rankings) and not any(
        r.url and r.import_id == rankings[-1].import_id for r in rankings
    )


def _content(keyword: Keyword, inventory: Inventory) -> _Choice | None:
    for page in map(inventory.find_seen, keyword.content_urls):
        if page and (target := inventory.destination(page)):
            return _Choice(target.url, Source.CONTENT, _reason(page, target, Message("was written for the keyword")))
    return None


def _text(match: TextMatch | None) -> _Choice | None:
    if match is None or match.score < NEEDED_SCORE:
        return None
    reason = _reason(match.page, match.target, _text_claim(match.fields))
    return _Choice(match.target.url, Source.TEXT, reason, match.score)


@cache
def _text_claim(fields: tuple[str, ...]) -> str:
    return Message("has the keyword's words in its {first} and {last}", first=joined(fields[:-1]), last=fields[-1])


def _no_target(
    keyword: Keyword, ranked: Sequence[RankingPage], inventory: Inventory, near: TextMatch | None
) -> _Choice:
    if not inventory:
        return _Choice(None, None, Message("No page of the site has been crawled yet."))
    reason: str = _NO_TEXT
    if ranked or keyword.content_urls:
        url = ranked[0].url if ranked else keyword.content_urls[0]
        role = Message("ranks") if ranked else Message("was written for it")
        reason = Message(
            "{url} {role} but {fault}, and no indexable page has the keyword's words in two of its path, H1 and title",
            url=url,
            role=role,
            fault=_fault(inventory.find_seen(url)),
        )
    if near:
        reason = Message("{reason}; {url} has them in its title only", reason=reason, url=near.page.url)
    return _Choice(None, None, _ended(reason))


def _fault(page: MappablePage | None) -> str:
    if page is None:
        return Message("is not in the inventory")
    if page.seen and page.status >= 400:
        return Message("answers HTTP {status}", status=page.status)
    return Message("is not indexable") if page.seen else Message("left the last crawl")


def _reason(page: MappablePage, target: MappablePage, claim: str) -> str:
    if page.url == target.url:
        return _own_reason(claim)
    if redirects(page):
        return Message("{url} {claim}, and redirects to this page.", url=page.url, claim=claim)
    return Message("{url} {claim}, and names this page as canonical.", url=page.url, claim=claim)


# Most reasons recur from keyword to keyword, and one message for each is encoded only once.
_own_reason = lru_cache(4096)(lambda claim: Message("This page {claim}.", claim=claim))
_ended = lru_cache(4096)(lambda reason: joined([reason, "."], ""))


def _ranking_pages(rankings: Sequence[Ranking], inventory: Inventory) -> tuple[RankingPage, ...]:
    groups: dict[str, list[Ranking]] = {}
    unknown: dict[str | None, str] = {}
    for ranking in rankings:
        if ranking.url:
            page = inventory.find_seen(ranking.url)
            url = page.url if page else unknown.setdefault(loose_key(ranking.url), ranking.url)
            groups.setdefault(url, []).append(ranking)
    pages = (RankingPage(url, url in inventory, *_summed(group), _date(group)) for url, group in groups.items())
    return tuple(sorted(pages, key=_sort_key))


def _sort_key(page: RankingPage) -> tuple[int, int, float, int, str]:
    return -(page.clicks or 0), -(page.impressions or 0), page.position or float("inf"), len(page.url), page.url


def _summed(rankings: Sequence[Ranking]) -> tuple[int | None, int | None, float | None]:
    # Only a measured row has impressions, so a rank tracker's position counts only where there is no other.
    position = merge.mean_position([(ranking.position, ranking.impressions) for ranking in rankings])
    return (
        merge.total([ranking.clicks for ranking in rankings]),
        merge.total([ranking.impressions for ranking in rankings]),
        position and round(position, 2),
    )


def _date(rankings: Sequence[Ranking]) -> str | None:
    """The date of a page's figures. As in `_summed`, measured rows come before a rank tracker's."""
    if merge.from_one_import(rankings):
        return rankings[-1].as_of
    return next((ranking for ranking in reversed(rankings) if ranking.measured), rankings[-1]).as_of


def _counted(rankings: Sequence[Ranking], gives: merge.Gives) -> list[Ranking]:
    """The newest rankings that give a figure. Where one import has pairs and totals, the pairs are taken."""
    newest = merge.newest_giving(rankings, gives)
    with_pairs = {ranking.import_id for ranking in newest if ranking.url}
    return [ranking for ranking in newest if ranking.url or ranking.import_id not in with_pairs]


def _figures(
    rankings: Sequence[Ranking], ranked: Sequence[RankingPage], inventory: Inventory
) -> tuple[int | None, int | None, float | None]:
    """Clicks, impressions and position, each from the newest import that has it: by its pages, or the query's own."""
    if merge.from_one_import(rankings):
        clicks, impressions = (
            merge.total([page.clicks for page in ranked]),
            merge.total([page.impressions for page in ranked]),
        )
    else:
        clicks = merge.total([ranking.clicks for ranking in _counted(rankings, merge.gives_clicks)])
        impressions = merge.total([ranking.impressions for ranking in _counted(rankings, merge.gives_impressions)])
        rankings = merge.newest_giving(rankings, merge.gives_position)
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
        warning=choice.warning,
        coverage=Coverage.TARGET if choice.url else Coverage.UNKNOWN,
    )
