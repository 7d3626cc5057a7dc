"""Measuring a site's speed. The results are read as a listing."""

from fastapi import APIRouter

from arpent.audits.options import SpeedOptions
from arpent.jobs.actions.crawls import queue_speed
from arpent.jobs.models import Job
from arpent.ui.api.parameters import PathSite, options_body
from arpent.ui.server.caller import CurrentWorkspace

router = APIRouter(tags=["Page speed"])


class Measurement(options_body(SpeedOptions)):  # type: ignore[misc]
    """Those of `arpent speed`."""


@router.post("/sites/{site_id}/speed", status_code=202)
def measure_speed(workspace: CurrentWorkspace, site: PathSite, body: Measurement | None = None) -> Job:
    """Follow it at `/api/jobs/{job_id}`. It is a 409 while the site is being crawled or measured."""
    return queue_speed(workspace, site, SpeedOptions.from_dict(dict(body or {})))
