"""A site's causes, and what a person says of them."""

from collections.abc import Iterable

from arpent.audits.coverage import FACTS_LACKING
from arpent.audits.extent import extent_caveats
from arpent.audits.follow_up import follow_up
from arpent.audits.judging import keep_judged
from arpent.audits.models.causes import NOTE_LENGTH, Cause, CauseFilters, CauseState, Verdict
from arpent.audits.narrowing import no_such_cause
from arpent.audits.store.causes import read_cause_keys, read_causes
from arpent.audits.store.crawls import shown_crawl
from arpent.audits.store.issues import read_not_checked
from arpent.audits.store.marks import in_state, read_marked, save_mark, with_pages
from arpent.core.errors import InputError
from arpent.core.messages import CommandHint, Flag, Message, joined, sentences
from arpent.core.paging import Rows
from arpent.core.text import without_controls
from arpent.db.workspace import Workspace
from arpent.sites.actions import known_site


def all_causes(workspace: Workspace, site: str) -> list[Cause]:
    """Lists them with the intended ones, the most harmful first."""
    found = known_site(workspace, site)
    keep_judged(workspace.database, found.id, workspace.settings.thresholds)
    follow_up(workspace.database, found.id)
    return read_causes(workspace.database, found.id)


def past_causes(workspace: Workspace, site: str, present: Iterable[Cause]) -> list[Cause]:
    """Lists the causes that someone has marked, and that are no longer found. They have no page."""
    ids = {cause.id for cause in present}
    return [each for each in read_marked(workspace.database, known_site(workspace, site).id) if each.id not in ids]


def list_causes(workspace: Workspace, site: str, filters: CauseFilters) -> Rows[Cause]:
    causes = all_causes(workspace, site)
    listed = [cause for cause in causes if (filters.all or not cause.intended) and (cause.new or not filters.new)]
    past = past_causes(workspace, site, causes)
    if filters.state:
        listed = [cause for cause in (*listed, *(() if filters.new else past)) if cause.state == filters.state]
    crawl, why_empty = shown_crawl(workspace.database, known_site(workspace, site).id), ""
    if crawl is None:
        why_empty = Message("No page is stored for this site.")
    elif causes and not (filters.state or filters.new):
        why_empty = sentences(
            Message("All that was found seems intended."), CommandHint("{all} lists it.", all=Flag("all"))
        )
    summary = {
        "intended": sum(cause.intended for cause in causes),
        "confirmed": sum(cause.verdict is Verdict.CONFIRMED for cause in past),
    }
    caveats, reasons = extent_caveats(crawl), read_not_checked(workspace.database, crawl) if crawl else {}
    if unanswered := [id for id, why in reasons.items() if why == FACTS_LACKING]:
        caveats.append(sentences(Message("Not checked: {rules}.", rules=joined(unanswered)), FACTS_LACKING))
    return Rows(lambda: listed, caveats, why_empty, summary=summary)


def known_cause(workspace: Workspace, site: str, id: str) -> Cause:
    causes = all_causes(workspace, site)
    for cause in (*causes, *past_causes(workspace, site, causes)):
        if cause.id == id:
            return cause
    raise no_such_cause(known_site(workspace, site), id)


def update_cause(
    workspace: Workspace,
    site: str,
    id: str,
    *,
    state: CauseState | None = None,
    note: str | None = None,
    in_report: bool | None = None,
) -> Cause:
    """Changes what is given, and keeps the rest. An empty note removes the note."""
    found, cause, database = known_site(workspace, site), known_cause(workspace, site, id), workspace.database
    changes: dict[str, object] = {} if in_report is None else {"in_report": in_report}
    if note is not None:
        changes["note"] = note = without_controls(note).strip()
        if len(note) > NOTE_LENGTH:
            raise InputError(Message("A note may have {count} characters at most.", count=NOTE_LENGTH))
    if state and state is not cause.state:
        changes |= in_state(state)
    if not changes:
        return cause
    if cause.pages and cause.state is not CauseState.DONE:
        others = (each for each in read_causes(database, found.id) if each.issue == cause.issue and each.id != id)
        keys = read_cause_keys(database, found.id, id) or ()
        changes |= with_pages(keys, [each.id for each in others if each.kind.has_subject])
    save_mark(database, found.id, cause, changes)
    return known_cause(workspace, site, id)
