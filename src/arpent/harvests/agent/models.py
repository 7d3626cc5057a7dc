"""What passes between the agent, which only asks, and the run that opens and checks for it."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class PageView:
    """What the agent is shown of an address. Only `summary` is arpent's own text."""

    url: str
    summary: str
    text: str = ""
    links: dict[str, str] = field(default_factory=dict)  # from the address to its text, the likeliest first
    ok: bool = True


@dataclass(frozen=True, slots=True)
class Proposal:
    root: str | None
    manifest: str | None = None
    urls_at: str = ""
    template: str = ""


@dataclass(frozen=True, slots=True)
class Feedback:
    """What the crawler made of a proposal."""

    text: str
    accepted: bool = False
    enough: bool = False  # the product now has its documentation
    is_last: bool = False  # no further proposal would be crawled
    view: PageView | None = None  # where to go on from


class AgentStopped(Exception):
    """A budget or a fault ended the agent's search before it had finished."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason, self.message = reason, message
