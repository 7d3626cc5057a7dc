"""The model behind ARPENT_MODEL: one request at a time, within the budget, with its faults put into words."""

import asyncio
import json
import math
import os
import re
from collections.abc import Sequence
from typing import Self

from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart, ThinkingPart, ToolCallPart
from pydantic_ai.models import Model, ModelRequestParameters, infer_model
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from arpent.core import limits
from arpent.core.messages import Message
from arpent.core.text import one_line
from arpent.core.urls import host_of, is_loopback, normalise
from arpent.harvests.agent.budget import TokenBudget
from arpent.harvests.agent.models import AgentStopped

BYTES_A_TOKEN = 2  # prose has about 4, but an address full of ids has 2, and the estimate must not fall short
_TEMPLATE_TOKENS = 200  # what a chat template adds around the tools
_LOCAL_CONTEXT, _HOSTED_CONTEXT = 4096, 16_384
_TOO_LONG = Message("finds the request too long. Lower ARPENT_AGENT_CONTEXT_TOKENS.")
_FAULTS: tuple[tuple[type[Exception], str], ...] = (
    (exceptions.ModelAuthenticationError, Message("refuses the key. Check the provider's API key.")),
    (exceptions.ModelNotFoundError, Message("does not know that model. Check ARPENT_MODEL.")),
    (exceptions.ModelQuotaExceededError, Message("says that the account's quota or credit is spent.")),
    (exceptions.ModelRateLimitError, Message("limits the rate. Run again later.")),
    (exceptions.ModelContextWindowExceededError, _TOO_LONG),
    (exceptions.ModelConnectionError, Message("cannot be reached. Run again later.")),
)
_PASSING = (
    exceptions.ModelRateLimitError,
    exceptions.ModelUnavailableError,
    exceptions.ModelServerError,
    exceptions.ModelConnectionError,
    exceptions.ModelEmptyResponseError,
)
_LONGEST_WAIT = 20.0  # seconds


class Provider:
    """Asks the model within a budget. Making one imports the provider's client, so do it on a thread."""

    def __init__(self, name: str, context_tokens: int | None, budget: TokenBudget) -> None:
        kind, _, model = name.partition(":")
        base_url = os.environ.get("OPENAI_BASE_URL") if kind in ("openai", "openai-chat") else None
        self._is_local = bool(base_url) or kind == "ollama"
        self._name, self._budget, self._owns_client = name, budget, bool(base_url)
        self._context = context_tokens or (_LOCAL_CONTEXT if self._is_local else _HOSTED_CONTEXT)
        self._answer_tokens = min(self._context, budget.limit) // 8
        self._scale = 1.0  # how far the provider's counts have exceeded the estimates
        try:
            self._model = _compatible_model(model, base_url) if base_url else infer_model(name)
        except (exceptions.UserError, ImportError, ValueError) as error:
            message = Message("The agent cannot use ARPENT_MODEL={name}: {why}", name=name, why=_without_keys(error))
            raise AgentStopped("agent_unavailable", message) from None

    async def __aenter__(self) -> Self:
        await self._model.__aenter__()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._model.__aexit__(None, None, None)
        if self._owns_client and self._model.provider:
            await self._model.provider.client.close()

    @property
    def room(self) -> int:
        """The bytes that the next request may hold, tools included."""
        tokens = min(self._context, self._budget.limit - self._budget.spent)
        return (tokens - self._answer_tokens - _TEMPLATE_TOKENS) * BYTES_A_TOKEN

    async def ask(
        self, messages: Sequence[ModelMessage], tools: list[ToolDefinition], size: int, *, must_call: bool
    ) -> ModelResponse:
        """`size` is that of the messages and the tools, in bytes."""
        estimate = size // BYTES_A_TOKEN + _TEMPLATE_TOKENS
        # The client's own retries would pass the budget by, and wait for up to two minutes without a word.
        settings = ModelSettings(max_tokens=self._answer_tokens, max_retries=0)
        if self._is_local:  # several hosted models refuse either setting
            settings |= {"temperature": 0.2, "tool_choice": "required" if must_call else "auto"}
        parameters = ModelRequestParameters(function_tools=tools)
        delays = iter(limits.QUICK_RETRY_DELAYS)
        while True:
            try:
                return await self._request(messages, settings, parameters, estimate)
            except RuntimeError as error:  # the base of the library's errors, and raised bare for an odd answer
                delay = next(delays, None) if isinstance(error, _PASSING) else None
                asked = error.retry_after if isinstance(error, exceptions.ModelAPIError) else None
                if delay is None or (asked or 0) > _LONGEST_WAIT:
                    other = Message("fails ({error}).", error=_without_keys(error))
                    said = next((text for kind, text in _FAULTS if isinstance(error, kind)), other)
                    message = Message("The provider of {name} {problem}", name=self._name, problem=said)
                    raise AgentStopped("agent_provider_error", message) from None
            await asyncio.sleep(asked or delay)

    async def _request(
        self,
        messages: Sequence[ModelMessage],
        settings: ModelSettings,
        parameters: ModelRequestParameters,
        estimate: int,
    ) -> ModelResponse:
        async with self._budget.holding(math.ceil(estimate * self._scale) + self._answer_tokens):
            try:
                response = await model_request(
                    self._model, messages, model_settings=settings, model_request_parameters=parameters
                )
            except (asyncio.CancelledError, exceptions.UnexpectedModelBehavior):
                self._budget.spend(estimate)  # the provider may well bill what it has read
                raise
            read = response.usage.input_tokens if response.usage.input_tokens > 0 else estimate
            written = response.usage.output_tokens if response.usage.output_tokens > 0 else _tokens_in(response)
            self._budget.spend(read + written)
            self._scale = max(self._scale, (read + max(written - self._answer_tokens, 0)) / estimate)
        return response


def _compatible_model(name: str, base_url: str) -> Model:
    """An `openai:` name means the Responses API to Pydantic AI, and other servers speak chat completions."""
    from openai import DefaultAsyncHttpxClient
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider

    if not (url := normalise(base_url)):
        raise ValueError("OPENAI_BASE_URL must be an http or https URL, such as http://127.0.0.1:8080/v1.")
    is_here = is_loopback(host_of(url))
    client = DefaultAsyncHttpxClient(trust_env=not is_here)  # a proxy cannot reach this machine's loopback
    provider = OpenAIProvider(url, os.environ.get("OPENAI_API_KEY") or "none", http_client=client)
    profile = OpenAIModelProfile(
        # Ollama ignores `max_completion_tokens`, and OpenAI's own models refuse `max_tokens`.
        openai_chat_supports_max_completion_tokens=bool(re.match(r"gpt-\d|o\d", name)),
        # Or a page's `<|im_start|>` opens a turn of its own. The library goes by the name, which here is any alias.
        may_tokenize_special_tokens_in_content=True,
    )
    return OpenAIChatModel(name, provider=provider, profile=profile)


def _tokens_in(response: ModelResponse) -> int:
    texts = [part.content for part in response.parts if isinstance(part, TextPart | ThinkingPart)]
    calls = [[part.tool_name, part.args] for part in response.parts if isinstance(part, ToolCallPart)]
    return len(json.dumps([texts, calls])) // BYTES_A_TOKEN


def _without_keys(error: Exception) -> str:
    """A provider's error may quote the request's headers."""
    text = re.sub(r"(?<=//)[^/\s]*@", "", str(error))
    for name, value in os.environ.items():
        if len(value) > 3 and re.search(r"KEY|SECRET|PASSWORD|TOKEN(?!S)", name):
            text = text.replace(value, "…")
    return one_line(text)[:240]
