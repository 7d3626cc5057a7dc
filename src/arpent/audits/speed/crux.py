"""Visitors' own figures, from the Chrome UX Report API."""

import json
from datetime import date
from typing import Any
from urllib.parse import quote

from arpent.audits.models.speed import VisitorFigures
from arpent.audits.options import Device
from arpent.core.messages import Message
from arpent.core.redaction import MASK
from arpent.core.responses import Response
from arpent.core.sites import TypedSite
from arpent.core.text import one_line
from arpent.core.urls import origin_of
from arpent.http.fetcher import Fetcher
from arpent.http.transport import Request

_METRICS = ("largest_contentful_paint", "interaction_to_next_paint", "cumulative_layout_shift")
_FORM_FACTORS = {Device.MOBILE: "PHONE", Device.DESKTOP: "DESKTOP"}


class Crux:
    def __init__(self, fetcher: Fetcher, api: str, key: str, device: Device) -> None:
        self.fault = ""  # after which nothing more is asked
        self._fetcher, self._key, self._device = fetcher, key, device
        self._url = f"{api.rstrip('/')}/v1/records:queryRecord"
        self._origins: dict[str, VisitorFigures | None] = {}
        # The key joins the address only on the wire, so no log or message can hold it.
        fetcher.credentials.add(TypedSite(self._url, (), tokens=f"key={quote(key, safe='')}", typed_http=True))

    async def figures(self, url: str) -> VisitorFigures | None:
        """Gives the page's figures, or else its origin's. A site with few visitors has neither."""
        if found := await self._ask("page", {"url": url}):
            return found
        if (origin := origin_of(url)) not in self._origins:
            self._origins[origin] = await self._ask("origin", {"origin": origin})
        return self._origins[origin]

    async def _ask(self, scope: str, subject: dict[str, str]) -> VisitorFigures | None:
        if self.fault:
            return None
        body = json.dumps({**subject, "formFactor": _FORM_FACTORS[self._device], "metrics": _METRICS}).encode()
        request = Request(body=body, headers={"Content-Type": "application/json"}, is_api=True)
        response = await self._fetcher.get(self._url, request)
        try:
            if response.ok:
                return _figures(scope, json.loads(response.body)["record"])
            error = json.loads(response.body)["error"]
            if error["status"] == "NOT_FOUND":
                return None
            cause = one_line(error["message"].replace(self._key, MASK))[:200].rstrip(".")
        except (ValueError, LookupError, TypeError, AttributeError):
            cause = Message("its answer cannot be read") if response.ok else response.outcome
        self.fault = _fault(response, cause)
        return None


def _figures(scope: str, record: dict[str, Any]) -> VisitorFigures:
    """Reads a record, which lacks any metric that too few visits gave. CLS comes as a text."""
    lcp, inp, cls = (record["metrics"].get(name, {}).get("percentiles", {}).get("p75") for name in _METRICS)
    period = record.get("collectionPeriod")
    first, last = (date(**period[end]).isoformat() if period else None for end in ("firstDate", "lastDate"))
    lcp, inp = (None if value is None else int(value) for value in (lcp, inp))
    return VisitorFigures(scope, lcp, inp, None if cls is None else float(cls), first, last)


def _fault(response: Response, cause: str) -> str:
    if response.status == 429:
        return Message("Some visitors' figures are missing, since the quota of the Chrome UX Report is spent.")
    if response.status in (400, 401, 403):
        return Message("The Chrome UX Report refuses the request: {cause}. Check ARPENT_CRUX_KEY.", cause=cause)
    return Message("Some visitors' figures are missing, since the Chrome UX Report failed: {cause}.", cause=cause)
