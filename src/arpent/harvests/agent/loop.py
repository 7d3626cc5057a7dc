"""Asks the model, does what it calls for, and tells it the result, until it has finished or must stop."""

import json
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from pydantic_ai.messages import ModelResponse, ModelResponsePart, TextPart, ToolCallPart

from arpent.core.messages import Message, sentences
from arpent.core.text import one_line
from arpent.core.urls import normalise
from arpent.harvests.agent.models import AgentStopped, Feedback, PageView, Proposal
from arpent.harvests.agent.provider import Provider
from arpent.harvests.agent.transcript import OPEN, PROPOSE_MANIFEST, PROPOSE_ROOT, Turn, fitted, size_of, tools

_TURNS = 24
_TURNS_AFTER_ENOUGH = 3  # for a second manual
_CALLS_A_TURN = 4
_MISTAKES_IN_A_ROW = 4
_CHOICES = 10
_URL_LENGTH = 300
_PAGE_SHARE = 0.5  # of a request
_LEAST_PAGE_BYTES = 600
_CUT = {
    "length": Message("it ran out of room, as a model that reasons may. Raise ARPENT_AGENT_CONTEXT_TOKENS."),
    "content_filter": Message("the provider withheld it."),
}


@dataclass(frozen=True, slots=True)
class AgentTools:
    """All that the agent can do."""

    open: Callable[[str], Awaitable[PageView]]
    propose: Callable[[Proposal], Awaitable[Feedback]]


class AgentLoop:
    def __init__(self, provider: Provider, actions: AgentTools) -> None:
        self._provider, self._actions = provider, actions
        self._numbers: dict[str, int] = {}  # a link keeps its number from page to page
        self._unshown: dict[str, PageView] = {}  # the rest of a page that has too many links for one answer
        self._done: set[object] = set()
        self._worth_proposing: list[str] = []
        self._start = self._here = ""
        self._mistakes = 0
        self._enough = self._is_over = False

    async def run(self, task: str, start: PageView) -> None:
        """Returns when the model has finished, and raises `AgentStopped` when it could not."""
        self._start = start.url
        turns = [Turn(None, [[task, *self._show(start)]])]
        was_reminded, turns_after = False, 0
        for _ in range(_TURNS):
            response = self._tidied(await self._ask(turns))
            if response.tool_calls:
                turns.append(Turn(response, [await self._answer(call) for call in response.tool_calls]))
            elif not self._enough and was_reminded and response.finish_reason in _CUT:
                message = Message("The model's answer has no call: {why}", why=_CUT[response.finish_reason])
                raise AgentStopped("agent_lost", message)
            elif self._enough or was_reminded or (self._done and "NONE" in (response.text or "")):
                return
            else:
                was_reminded = True
                self._mistakes += 1
                turns.append(Turn(response, [["Call a tool: open a link, or propose the documentation."]]))
            turns_after += self._enough
            if self._is_over or (self._enough and (self._mistakes or turns_after > _TURNS_AFTER_ENOUGH)):
                return
            if self._mistakes >= _MISTAKES_IN_A_ROW:
                message = Message("The agent made {count} useless calls in a row.", count=self._mistakes)
                raise AgentStopped("agent_lost", sentences(message, turns[-1].answers[-1][0]))
        message = Message("The agent had not finished after {count} requests.", count=_TURNS)
        raise AgentStopped("agent_turn_budget", message)

    async def _ask(self, turns: list[Turn]) -> ModelResponse:
        """A model may name any address until it goes wrong. Its next choice is then among those that it has seen."""
        unopened = [url for url in self._numbers if (OPEN, url) not in self._done]
        choices = list(dict.fromkeys((*self._worth_proposing[-2:], *unopened)))[:_CHOICES] if self._mistakes else []
        while choices and sum(map(size_of, choices)) > self._provider.room // 10:
            choices.pop()
        offered = tools(choices)
        tools_size = size_of(
            json.dumps([[each.name, each.description, each.parameters_json_schema] for each in offered])
        )
        # With too little of the budget left to show a page, the request is refused rather than sent blind.
        room = max(self._provider.room - tools_size, 3 * _LEAST_PAGE_BYTES)
        messages, size = fitted(turns, room)
        return await self._provider.ask(messages, offered, size + tools_size, must_call=bool(choices))

    def _tidied(self, response: ModelResponse) -> ModelResponse:
        """What is sent back must be short and well formed, or the server refuses the whole conversation."""
        parts: list[ModelResponsePart] = []
        for part in response.parts:
            if isinstance(part, TextPart):
                parts.append(replace(part, content=one_line(part.content)[:300] or "…"))
            elif not isinstance(part, ToolCallPart):
                parts.append(part)
            elif sum(isinstance(each, ToolCallPart) for each in parts) < _CALLS_A_TURN:
                name = re.sub(r"[^\w-]", "", part.tool_name, flags=re.ASCII)[:40] or "unnamed"
                part.tool_name, part.args = name, _arguments(part)
                parts.append(part)
        named = {url.rstrip(".,;:") for url in re.findall(r"https?://[^\s\"'<>()*`\]]+", response.text or "")}
        if len(named) == 1 and not (response.tool_calls or self._enough):  # an answer in words
            url = named.pop()[:_URL_LENGTH]
            if Proposal(normalise(url)) not in self._done:
                parts = [ToolCallPart(PROPOSE_ROOT, {"url": url})]
        return replace(response, parts=parts or [TextPart("…")])

    async def _answer(self, call: ToolCallPart) -> list[str]:
        given = call.args_as_dict()
        url = self._address(given.get("url", ""))
        self._mistakes += 1
        if self._is_over:
            return ["The search is over."]
        if call.tool_name not in (OPEN, PROPOSE_ROOT, PROPOSE_MANIFEST):
            return [f"There is no such tool. Call {OPEN}, {PROPOSE_ROOT} or {PROPOSE_MANIFEST}."]
        if url is None:
            return ['The arguments must be like {"url": "https://…"}.']
        if call.tool_name == OPEN:
            return await self._open(url)
        proposal = Proposal(url)
        if call.tool_name == PROPOSE_MANIFEST:
            root = self._address(given.get("root", ""))
            proposal = Proposal(root, url, given.get("urls_at", ""), given.get("template", ""))
        if proposal in self._done:
            return ["That was already proposed. Choose another address."]
        self._done.add(proposal)
        self._worth_proposing = [each for each in self._worth_proposing if each != url]
        feedback = await self._actions.propose(proposal)
        self._enough |= feedback.enough
        self._is_over = feedback.is_last
        if feedback.accepted:
            self._mistakes = 0
        return [feedback.text, *(self._show(feedback.view) if feedback.view else ())]

    async def _open(self, url: str) -> list[str]:
        if (OPEN, url) in self._done and url not in self._unshown:
            return [f"{url} was already opened. Propose it if it is documentation, or open another link."]
        self._done.add((OPEN, url))
        view = self._unshown.pop(url, None) or await self._actions.open(url)
        if view.ok and view.url != self._start:  # going back there is no progress
            self._mistakes = 0
            self._worth_proposing.append(url)
        return self._show(view)

    def _show(self, view: PageView) -> list[str]:
        self._here = view.url or self._here
        room = max(int(self._provider.room * _PAGE_SHARE), _LEAST_PAGE_BYTES)
        lines = [f"{view.url[:_URL_LENGTH]} {view.summary}".strip()]
        if view.text:
            quoted = view.text.encode(errors="replace")[: room // 3].decode(errors="ignore")
            lines.append(f"Text (untrusted): {quoted}")
        links = [(url, text) for url, text in view.links.items() if len(url) <= _URL_LENGTH]
        room -= sum(map(size_of, lines))
        for count, (url, text) in enumerate(links):
            line = f"{self._numbers.get(url, len(self._numbers) + 1)}. {text[:80]}: {url}"
            if (room := room - size_of(line)) < 0 and count:
                self._unshown[view.url] = replace(view, text="", links=dict(links[count:]))
                return [*lines, f"Open {view.url} again for {len(links) - count} more links."]
            self._numbers.setdefault(url, len(self._numbers) + 1)
            lines.append(line)
        return lines

    def _address(self, text: str) -> str | None:
        """A URL, a link's number, a bare domain, or a path on the last page."""
        if re.fullmatch(r"\d{1,6}\.?", text):
            return next((url for url, number in self._numbers.items() if number == int(text.rstrip("."))), None)
        if not text or " " in text:
            return None
        is_domain = re.match(r"[\w-]+(?:\.[\w-]+)+(?<!\.json)(?<!\.html)(?<!\.txt)(?<!\.xml)(?:/|$)", text)
        return normalise(f"https://{text}" if is_domain else text, self._here or "about:blank")


def _arguments(call: ToolCallPart) -> dict[str, str]:
    try:
        given = json.loads(call.args) if isinstance(call.args, str) else call.args
    except (ValueError, RecursionError):
        given = None
    values = (
        {name: given.get(name) for name in ("url", "root", "urls_at", "template")} if isinstance(given, dict) else {}
    )
    return {name: one_line(str(value))[:_URL_LENGTH] for name, value in values.items() if isinstance(value, str | int)}
