"""How imports combine into a keyword. Figures are replaced and never added, so nothing counts twice."""

from collections.abc import Callable, Collection, Iterable, Sequence

from arpent.keywords.models.keywords import Keyword, Ranking

Gives = Callable[[Ranking], bool]  # whether a ranking gives one figure


def gives_clicks(ranking: Ranking) -> bool:
    return ranking.clicks is not None


def gives_impressions(ranking: Ranking) -> bool:
    return ranking.impressions is not None


def gives_position(ranking: Ranking) -> bool:
    """Whether it has a position, or says that there is none."""
    return ranking.position is not None or ranking.unranked


def merge_keyword(stored: Keyword, imported: Keyword) -> Keyword:
    """Lays an import over a keyword. It leaves what it does not carry: the first spelling, a choice, other figures."""
    return Keyword(
        text=stored.text,
        volume=stored.volume if imported.volume is None else imported.volume,
        rankings=(*_surviving(stored.rankings, imported.rankings), *imported.rankings),
        content_urls=imported.content_urls or stored.content_urls,
        manual_url=stored.manual_url,
    )


def current_pairs(rankings: Sequence[Ranking]) -> list[Ranking]:
    """The rankings with a page that no later import has replaced."""
    pairs = [ranking for ranking in rankings if ranking.url]
    if from_one_import(rankings):
        return pairs
    samples = _one_of_each_sort(rankings)
    return [old for old in pairs if not any(new.import_id > old.import_id and _replaces(new, old) for new in samples)]


def newest_giving(rankings: Sequence[Ranking], gives: Gives) -> list[Ranking]:
    """The rankings that give a figure, from the newest import that has it for their country."""
    given = [ranking for ranking in rankings if gives(ranking)]
    if from_one_import(given):
        return given
    scopes = {(ranking.import_id, ranking.country) for ranking in given}
    return [
        old
        for old in given
        if not any(import_id > old.import_id and _may_overlap(old.country, country) for import_id, country in scopes)
    ]


def from_one_import(rankings: Sequence[Ranking]) -> bool:
    """Whether one import gave them all. A keyword's rankings are in the order of their imports."""
    return not rankings or rankings[0].import_id == rankings[-1].import_id


def mean_position(rankings: Sequence[tuple[float | None, float | None]]) -> float | None:
    """Of (position, impressions): the mean by impressions, as Search Console takes it, or with none the best."""
    known = [(position, impressions or 0) for position, impressions in rankings if position is not None]
    if len(known) < 2:
        return known[0][0] if known else None
    if weight := sum(impressions for _, impressions in known):
        return sum(position * impressions for position, impressions in known) / weight
    return min(position for position, _ in known)


def total(figures: Iterable[int | None]) -> int | None:
    """Adds up the figures that are given, if any is."""
    given = [figure for figure in figures if figure is not None]
    return sum(given) if given else None


def _surviving(stored: Sequence[Ranking], imported: Sequence[Ranking]) -> list[Ranking]:
    """The stored rankings that are not replaced, or that have a figure which those that replace them lack."""
    kept, samples = [], _one_of_each_sort(imported)
    for old in stored:
        later = [new for new in samples if _replaces(new, old)]
        if not later or (later[0].import_id > old.import_id and _adds_a_figure(old, later)):
            kept.append(old)
    return kept


def _one_of_each_sort(rankings: Sequence[Ranking]) -> Collection[Ranking]:
    """One for each group that differs only in its pages and its numbers, since a keyword may have thousands."""
    return {_sort_of(ranking): ranking for ranking in rankings}.values()


def _sort_of(ranking: Ranking) -> tuple[object, ...]:
    url, country, clicks, impressions, position, unranked, import_id, _ = ranking
    return import_id, country, unranked, url is None, clicks is None, impressions is None, position is None


def _adds_a_figure(old: Ranking, later: Sequence[Ranking]) -> bool:
    return any(gives(old) and not any(map(gives, later)) for gives in (gives_clicks, gives_impressions, gives_position))


def _replaces(new: Ranking, old: Ranking) -> bool:
    """Whether a ranking replaces an older one of its kind. Positions leave clicks alone, and totals leave pages.

    A keyword that no longer ranks also loses the pages at which a rank tracker saw it.
    """
    alike = (new.url is None) == (old.url is None) and new.measured == old.measured
    dropped_out = new.unranked and new.url is None and old.position is not None and not old.measured
    return (alike or (dropped_out and new.import_id > old.import_id)) and _may_overlap(old.country, new.country)


def _may_overlap(country: str, other: str) -> bool:
    """Whether two countries may be one. None means all of them, and tools write `fr`, `fra` or `france`."""
    return country == other or min(len(country), 4) != min(len(other), 4)
