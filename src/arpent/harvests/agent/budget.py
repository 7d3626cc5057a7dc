"""Tokens, set aside before each request: a provider reports them only once they are spent."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from arpent.core.messages import Flag, Message, Plural
from arpent.harvests.agent.models import AgentStopped


@dataclass(slots=True)
class BatchTokens:
    """Shared by the products of a batch, which all run on one event loop."""

    spent: int = 0
    held: int = 0  # for requests under way
    settled: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass(slots=True)
class TokenBudget:
    """The tokens that one product may spend."""

    limit: int
    batch: BatchTokens
    batch_limit: int | None
    spent: int = 0
    requests: int = 0

    def check(self, tokens: int) -> None:
        if self.spent + tokens > self.limit:
            message = budget_ran_out(Plural("{count} token|{count} tokens", count=self.limit), "ARPENT_AGENT_TOKENS")
            raise AgentStopped("agent_token_budget", message)
        if self.batch_limit is not None and self.batch.spent + tokens > self.batch_limit:
            message = Message(
                "The batch's cap of {count} tokens ran out. Raise {option}.",
                count=self.batch_limit,
                option=Flag("batch_tokens"),
            )
            raise AgentStopped("agent_batch_budget", message)

    @asynccontextmanager
    async def holding(self, tokens: int) -> AsyncIterator[None]:
        """Others seldom spend all that they hold, so a request that does not fit waits for theirs to end."""
        batch = self.batch
        self.check(tokens)
        while self.batch_limit is not None and batch.spent + batch.held + tokens > self.batch_limit:
            batch.settled.clear()
            await batch.settled.wait()
            self.check(tokens)
        batch.held += tokens
        self.requests += 1
        try:
            yield
        finally:
            batch.held -= tokens
            batch.settled.set()

    def spend(self, tokens: int) -> None:
        self.spent += tokens
        self.batch.spent += tokens


def budget_ran_out(budget: str, setting: str) -> Message:
    return Message("The agent's budget of {budget} ran out. Raise {setting}.", budget=budget, setting=setting)
