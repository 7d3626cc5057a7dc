"""Chooses the pages to time: one of each template, and those with most clicks."""

from collections import Counter
from collections.abc import Container, Iterable
from heapq import nlargest
from typing import NamedTuple

from arpent.audits.models.pages import Page
from arpent.core.responses import HTML_TYPES


class Choice(NamedTuple):
    templates: dict[str, str | None]  # by the URL of each page to time
    templates_left: int = 0


def choose_pages(pages: Iterable[Page], most: int, home: str | None, timed_before: Container[str]) -> Choice:
    """Takes the home page, and then the commonest templates. A third of the room is kept for pages with clicks."""

    def merit(page: Page) -> tuple[object, ...]:
        # The same page is timed each time, so that its history says something.
        return page.url == home, page.url in timed_before, page.clicks or 0, page.indexable, page.links_in or 0

    best: dict[str | None, Page] = {}
    sizes: Counter[str | None] = Counter()
    clicked: list[Page] = []
    for page in filter(_can_be_timed, pages):
        sizes[page.template] += 1 + page.indexable
        best[page.template] = max(best.get(page.template, page), page, key=merit)
        if page.clicks:
            clicked = nlargest(most, [*clicked, page], key=lambda each: each.clicks or 0)
    typical = sorted(best.values(), key=lambda page: (page.url != home, -sizes[page.template]))
    room = most - most // 3
    chosen = list({page.url: page for page in (*typical[:room], *clicked[: most // 3], *typical, *clicked)}.values())[
        :most
    ]
    left = best.keys() - {page.template for page in chosen}
    return Choice({page.url: page.template for page in chosen}, len(left))


def _can_be_timed(page: Page) -> bool:
    is_html = not page.content_type or page.content_type.startswith(HTML_TYPES)
    return page.seen and page.status == 200 and not page.redirects and is_html
