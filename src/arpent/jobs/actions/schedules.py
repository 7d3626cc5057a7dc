"""Add, list and remove schedules. Workers fire them."""

import time
from dataclasses import replace

from arpent.audits.options import AuditOptions
from arpent.core.errors import InputError, NotFoundError
from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.sites import read_site
from arpent.db.workspace import Workspace
from arpent.harvests.store.identities import known_products
from arpent.jobs.actions.jobs import audit_order
from arpent.jobs.cron import next_tick
from arpent.jobs.models import Schedule
from arpent.jobs.store.schedules import delete_schedule, read_schedules, save_schedule


def schedule_audit(
    workspace: Workspace, site: str, cron: str, options: AuditOptions, *, allow_private: bool, timezone: str = "UTC"
) -> Schedule:
    """Schedules a site's audit. `allow_private` is as for a job."""
    from arpent.audits.actions.audit import prepare_audit

    cron = checked_cron(cron, timezone)
    typed = read_site(site)
    if typed.login or typed.tokens or options.has_secret:
        raise InputError(Message("A schedule cannot hold a password or a header, since it would stay in the database."))
    known, _ = prepare_audit(workspace, site, options)
    order = audit_order(known, site, replace(options, allow_private=allow_private))
    return save_schedule(workspace.database, workspace.organisation, order, cron, timezone)


def checked_cron(cron: str, timezone: str) -> str:
    cron = " ".join(cron.split())
    next_tick(cron, timezone, time.time())
    return cron


def list_schedules(workspace: Workspace) -> list[Schedule]:
    return read_schedules(workspace.database, workspace.organisation)


def remove_schedules(workspace: Workspace, which: str) -> list[Schedule]:
    """Removes one schedule by its id, or all those of a site or a product. Jobs that they have queued stay."""
    known = list_schedules(workspace)
    wanted = which if which.isdigit() or any(which == each.subject for each in known) else read_site(which).key
    found = [each for each in known if wanted in (str(each.id), each.subject)]
    if not found:
        by_id = Message("There is no schedule {id}.", id=wanted)
        missing = by_id if which.isdigit() else Message("There is no schedule for {subject}.", subject=wanted)
        raise NotFoundError(sentences(missing, CommandHint("`arpent schedule list` lists them.")))
    products = known_products(workspace.database, workspace.organisation)
    if not which.isdigit() and sum(each.target.product == wanted for each in products) > 1:
        hint = CommandHint("Give the id of the schedule, which `arpent schedule list` shows.")
        raise InputError(sentences(Message("{word} fits several products.", word=repr(which)), hint))
    for schedule in found:
        delete_schedule(workspace.database, schedule.id)
    return found
