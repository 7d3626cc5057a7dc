"""What each stage of a product's run asked and found: its lines of the log."""

import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from arpent.core.clock import now
from arpent.core.limits import LOGGED_ADDRESSES
from arpent.core.responses import Response
from arpent.db.threads import run_shielded
from arpent.harvests.fetch.access import Access
from arpent.harvests.models.findings import Conclusion
from arpent.harvests.models.products import LogLine
from arpent.harvests.store.products import Harvest
from arpent.harvests.store.runs import save_log


@dataclass(slots=True)
class Stage:
    name: str
    time: str = field(default_factory=now)
    seconds: float = 0.0
    tested: list[dict[str, object]] = field(default_factory=list)
    manifests: list[str] = field(default_factory=list)
    seeds: int = 0
    statuses: Counter[int] = field(default_factory=Counter)
    level: int = 0
    tokens: int = 0
    used_model: bool = False
    note: str = ""
    browser_faults: list[str] = field(default_factory=list)
    page_faults: Mapping[str, str] = field(default_factory=dict)

    def saw(self, response: Response, outcome: str, **more: object) -> None:
        if len(self.tested) < LOGGED_ADDRESSES:
            answer = response.failure.value if response.failure else response.status
            self.tested.append({"url": response.url, "answer": answer, "outcome": outcome, **more})


class RunLog:
    def __init__(self, product: str, harvest: Harvest, access: Access, on_stage: Callable[[str], None]) -> None:
        self.stages: dict[str, Stage] = {}
        self._product, self._harvest, self._access, self._on_stage = product, harvest, access, on_stage
        self._open: list[Stage] = []
        self._since, self._counted = time.monotonic(), Counter[int]()

    @asynccontextmanager
    async def stage(self, name: str) -> AsyncIterator[Stage]:
        """A stage may be entered again, and inside another. Time and requests go to the innermost."""
        self._book()
        self._open.append(stage := self.stages.setdefault(name, Stage(name)))
        self._on_stage(name)
        try:
            yield stage
        finally:
            self._book()
            self._open.pop()
        await run_shielded(save_log, self._harvest, [self._line(stage, None)])

    async def conclude(self, conclusion: Conclusion, page_faults: Mapping[str, str]) -> None:
        if "crawl" in self.stages:
            self.stages["crawl"].page_faults = page_faults
        await run_shielded(save_log, self._harvest, [self._line(stage, conclusion) for stage in self.stages.values()])

    def _book(self) -> None:
        moment, statuses = time.monotonic(), self._access.fetcher.statuses.copy()
        for stage in self._open[-1:]:
            stage.seconds += moment - self._since
            stage.statuses += statuses - self._counted
            stage.level = self._access.level
            stage.browser_faults += self._access.browsing.faults
            self._access.browsing.faults.clear()
        self._since, self._counted = moment, statuses

    def _line(self, stage: Stage, conclusion: Conclusion | None) -> LogLine:
        return {
            "time": stage.time,
            "duration": round(stage.seconds, 3),
            "product": self._product,
            "run": self._harvest.id,
            "stage": stage.name,
            "verdict": conclusion.verdict.value if conclusion else None,
            "verdict_reason": conclusion.reason if conclusion else "running",
            "manifest_found": ", ".join(dict.fromkeys(stage.manifests)) or None,
            "seeds_count": stage.seeds,
            "http_codes": {str(status): count for status, count in sorted(stage.statuses.items())},
            "escalation_level": stage.level,
            "agent_used": stage.used_model,
            "tokens": stage.tokens,
            "note": stage.note,
            "browser_faults": list(stage.browser_faults),
            "page_faults": dict(stage.page_faults),
            "domain_tested": list(stage.tested),
        }
