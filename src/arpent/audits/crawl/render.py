"""`--render`: a page is read again after its scripts have run, and the two readings are set side by side."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import replace

from arpent.audits.extractors.page import ParsedPage
from arpent.audits.extractors.references import body_bytes, response_ms
from arpent.audits.extractors.registry import with_source_values
from arpent.audits.links.references import with_links_of
from arpent.core.errors import InputError
from arpent.core.messages import Flag, Message
from arpent.core.responses import Response
from arpent.html.shells import may_be_shell
from arpent.http.browser.chromium import CannotStart, Chromium
from arpent.http.browser.renderer import Renderer, Screen
from arpent.http.fetcher import Fetcher
from arpent.sites.facts import Facts, pack_keys, unpack_keys

_COMPARED = ("final_url", "title", "meta_description", "h1", "h1_count", "lang", "canonical", "robots", "word_count")
_SHELL_WORDS = 29


@asynccontextmanager
async def renderer_for(fetcher: Fetcher, browser: str | None, screen: Screen | None) -> AsyncIterator[Renderer]:
    """The browser is started at once, so that one that cannot start costs no request."""
    async with Chromium(browser) as chromium, Renderer(chromium, fetcher, screen=screen) as renderer:
        try:
            await chromium.running()
        except CannotStart as error:
            raise InputError(
                Message(
                    "{option} needs a browser, but {cause}. Name another in ARPENT_BROWSER.",
                    option=Flag("render"),
                    cause=error.args[0],
                )
            ) from None
        yield renderer


async def read_rendered(
    renderer: Renderer, response: Response, raw: ParsedPage, read: Callable[[Response], Awaitable[ParsedPage]]
) -> ParsedPage:
    """Reads a page after its scripts. One that cannot be rendered keeps the facts of its HTML, and says so."""
    shown = await renderer.render(response.url, response)
    if shown.ok and shown.final_url.partition("?")[0] == response.url.partition("?")[0]:
        shown = replace(shown, final_url=response.url, redirects=())  # a script that keeps its state in the query
    failed = None if shown.ok and shown.is_html else shown.outcome
    rendered = raw if failed else await read(replace(shown, detail=""))
    if failed or not rendered.facts.html:
        return raw._replace(facts=without_scripts(raw.facts, failed or rendered.facts.detail))
    before, after = _values(raw), _values(rendered)
    differences = {name: {"raw": was, "rendered": after[name]} for name, was in before.items() if was != after[name]}
    sent = {each.name: each.of(raw.facts) for each in (body_bytes, response_ms)}
    facts = with_source_values(rendered.facts, raw.facts)._replace(
        render_differences=differences, values={**rendered.facts.values, **sent}
    )
    # Most pages ask for some tracker in vain. It matters only when the page stays empty.
    stays_empty = not differences and may_be_shell(facts.word_count, has_scripts=True, most_words=_SHELL_WORDS)
    if shown.detail and stays_empty:
        facts = without_scripts(facts, shown.detail)
    links = _links(raw) | _links(rendered)  # search engines follow those of both
    references = rendered.references and raw.references and with_links_of(rendered.references, raw.references)
    return rendered._replace(facts=facts, links="\n".join(links), keys=pack_keys(links.values()), references=references)


def without_scripts(page: Facts, cause: str) -> Facts:
    detail = Message("its scripts could not be run: {cause}", cause=cause)
    return page._replace(detail=detail).noting(scripts_failed=True)


def _values(reading: ParsedPage) -> dict[str, str | int | None]:
    values = {name: getattr(reading.facts, name) for name in _COMPARED}
    return values | {"noindex": reading.facts.noindex(), "links": len(_links(reading))}


def _links(reading: ParsedPage) -> dict[str, int]:
    return dict(zip(reading.links.split(), unpack_keys(reading.keys), strict=True))
