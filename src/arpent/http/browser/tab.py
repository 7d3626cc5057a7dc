"""One page in the browser, from its address to its HTML once its scripts have filled it."""

import asyncio
import time
from dataclasses import replace
from typing import Any

from playwright.async_api import CDPSession, Error, Page

from arpent.core import limits
from arpent.core.messages import Message, both
from arpent.core.responses import BrowserFault, Failure, Hop, Response
from arpent.core.urls import normalise
from arpent.http.browser.relay import Relay
from arpent.http.fetcher import Fetcher

# Both scripts see through open shadow roots.
# The length of all the text, and the words of what is not a menu or a banner.
_MEASURE = """(() => {
  const unseen = 'script, style, noscript, template, svg';
  const around = 'nav, header, footer, aside, dialog, a, button, [role=navigation], [role=dialog], [aria-busy=true],'
    + '[id*=cookie i], [class*=cookie i], [id*=consent i], [class*=consent i]';
  let length = 0, text = '', main = null;
  const waiting = document.body ? [[document.body, true]] : [];
  while (waiting.length) {
    let [node, counts] = waiting.pop();
    if (node.nodeType === Node.TEXT_NODE) {
      length += node.length;
      if (counts && text.length < 5000 && node.data.trim()) text += ' ' + node.data;
    } else if (node.nodeType === Node.ELEMENT_NODE && !node.matches(unseen)) {
      counts &&= node === document.body || !node.matches(around);
      if (!main && node.matches('main, [role=main]')) main = node;
      for (const child of node.childNodes) waiting.push([child, counts]);
      for (const child of node.shadowRoot?.childNodes ?? []) waiting.push([child, counts]);
    }
  }
  const words = (text.match(/[\\u3040-\\u9fff]{1,2}|[\\p{L}\\p{N}]+/gu) ?? []).length;
  const promised = /\\b(loading|please wait|chargement|redirecting|just a moment|checking your)\\b/i;
  const hollow = main && !main.textContent.trim() && ![...main.querySelectorAll('*')].some(each => each.shadowRoot);
  const unfinished = hollow || (words < 30 ? promised.test(text) : main?.textContent.length < 40);
  return {length, words: unfinished ? 0 : words};
})()"""

# Takes the most characters that are wanted. The copy is made in a document that runs no script.
_SNAPSHOT = """(most => {
  const inert = document.implementation.createHTMLDocument('');
  const flat = node => {
    const copy = inert.importNode(node, node.localName === 'template');
    const assigned = node.localName === 'slot' ? node.assignedNodes() : [];
    for (const child of assigned.length ? assigned : (node.shadowRoot ?? node).childNodes) copy.append(flat(child));
    return copy;
  };
  const hasShadows = [...document.querySelectorAll('*')].some(element => element.shadowRoot);
  const root = document.documentElement;
  const html = root ? (hasShadows ? flat(root) : root).outerHTML : '';
  return {url: location.href, html: html.slice(0, most + 1).toWellFormed()};
})"""


_LOOK_SECONDS = 0.1
_LAST_LOOK_SECONDS = 2.0
_FULL_WORDS = 30
# How long a page must stay the same to be taken as it is: with its text, and with only a few words.
_STILL_WHEN_FULL = 0.3
_STILL_WHEN_THIN = 1.5
_RESTLESS_SECONDS = 5.0  # a full page is then taken in spite of its clock, its carousel or its long poll


class Tab:
    def __init__(self, page: Page, relay: Relay, fetcher: Fetcher, url: str) -> None:
        self._page, self._relay, self._fetcher, self._url = page, relay, fetcher, url
        self._clock = 0.0  # stands still while a request waits for its turn, which is not the page's fault
        self._crashed = False
        self._frame = ""

    async def read(self) -> Response:
        """Loads the page. Raises Playwright's error if the page or the browser crashes."""
        session = await self._page.context.new_cdp_session(self._page)
        self._frame = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        self._page.on("crash", self._note_crash)
        await self._relay.attach(session, self._frame)
        loading = asyncio.create_task(self._load(session))
        seconds = self._fetcher.config.page_seconds * limits.BROWSER_PATIENCE
        try:
            await self._watch(loading, seconds)
            if loading.done():
                return loading.result()
        finally:
            loading.cancel()
            await asyncio.gather(loading, return_exceptions=True)
        slow = Message("it is still loading or running its scripts after {seconds} s", seconds=f"{seconds:g}")
        detail, fault = both(slow, self._relay.lost), BrowserFault.STILL_LOADING
        try:
            async with asyncio.timeout(_LAST_LOOK_SECONDS):
                if (await evaluate(session, self._frame, _MEASURE))["words"] or self._relay.is_blocked:
                    return await self._snapshot(session)
        except (Error, TimeoutError):
            pass  # a script that spins lets nothing else run
        return Response(self._url, self._url, failure=Failure.TIMEOUT, detail=detail, browser_fault=fault)

    def _note_crash(self, _: Page) -> None:
        self._crashed = True

    async def _watch(self, loading: asyncio.Task[Response], seconds: float) -> None:
        last = time.monotonic()
        latest = last + seconds + self._fetcher.config.max_wait
        while not loading.done() and self._clock < seconds and last < latest:
            await asyncio.wait([loading], timeout=_LOOK_SECONDS)
            if self._crashed or self._page.is_closed():
                raise Error("the page crashed")
            moment = time.monotonic()
            if not (self._relay.pending and self._fetcher.is_holding_back(self._url)):
                self._clock += moment - last
            last = moment

    async def _load(self, session: CDPSession) -> Response:
        relay = self._relay
        await session.send("Page.navigate", {"url": self._url})
        seen: object = None
        changed, full_since = time.monotonic(), None
        while True:
            try:
                state = await evaluate(session, self._frame, _MEASURE)
                is_full = state["words"] >= _FULL_WORDS and not relay.is_blocked
                if relay.dead_end and not is_full:
                    return self._located(relay.dead_end)
                if (state, len(relay.hops), id(relay.document)) != seen:
                    seen, changed = (state, len(relay.hops), id(relay.document)), time.monotonic()
                full_since = (self._clock if full_since is None else full_since) if is_full else None
                has_waited = full_since is not None and self._clock - full_since > _RESTLESS_SECONDS
                if has_waited or self._is_still(state, changed):
                    return await self._snapshot(session)
            except Error:
                changed = time.monotonic()  # one document is giving way to another
            await asyncio.sleep(_LOOK_SECONDS)

    def _is_still(self, state: dict[str, int], changed: float) -> bool:
        relay, moment = self._relay, time.monotonic()
        if relay.pending or moment - relay.last_answer < _LOOK_SECONDS:
            return False
        if relay.is_blocked or not state["words"]:
            return moment - max(changed, relay.last_answer) >= limits.BROWSER_EMPTY_SECONDS
        return moment - changed >= (_STILL_WHEN_FULL if state["words"] >= _FULL_WORDS else _STILL_WHEN_THIN)

    async def _snapshot(self, session: CDPSession) -> Response:
        document = self._relay.document
        shown = await evaluate(session, self._frame, f"{_SNAPSHOT}({limits.DOCUMENT_BYTES})")
        final = normalise(shown["url"])
        if document is None or final is None:
            detail = Message("the browser shows an error in its place")
            return Response(self._url, self._url, failure=Failure.CONNECTION, detail=detail)
        if final != document.final_url:  # a router has changed the address
            self._relay.hops.append(Hop(document.final_url, document.status))
        body = b"<!doctype html>" + shown["html"].encode()
        headers = {**document.headers, "content-type": "text/html; charset=utf-8"}
        cut = document.cut or len(body) > limits.DOCUMENT_BYTES
        body = body[: limits.DOCUMENT_BYTES]
        response = Response(
            final, final, document.status, headers, body, detail=self._relay.lost, cut=cut, rendered=True
        )
        return self._located(response)

    def _located(self, response: Response) -> Response:
        hops, document = list(self._relay.hops), self._relay.document
        if response is self._relay.dead_end and document and document.final_url != response.final_url:
            hops.append(Hop(document.final_url, document.status))
        return replace(response, url=self._url, redirects=tuple(hops))


async def evaluate(session: CDPSession, frame: str, script: str) -> Any:
    """Runs a script in an isolated world, where the page cannot have replaced what the script calls."""
    world = await session.send("Page.createIsolatedWorld", {"frameId": frame, "worldName": "arpent"})
    call = {"expression": script, "contextId": world["executionContextId"], "returnByValue": True}
    answer = await session.send("Runtime.evaluate", call)
    if "exceptionDetails" in answer:
        raise Error("the page cannot be read")
    return answer["result"]["value"]
