"""An organisation's Google credentials, and the sign-in that waits for consent. Nothing else reads these tables."""

from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, select

from arpent.core.clock import now
from arpent.db.database import upsert
from arpent.db.schema.search_console import google_accounts, google_consents
from arpent.db.workspace import Workspace
from arpent.search_console.credentials import Credentials

CONSENT_TIME = timedelta(minutes=15)


@dataclass(frozen=True, slots=True)
class Attempt:
    client: Credentials
    redirect_uri: str
    state: str
    verifier: str = field(repr=False)


def read_account(workspace: Workspace) -> tuple[Credentials, str] | None:
    """Gives the credentials, and when they were stored."""
    rows = workspace.database.rows(select(google_accounts).filter_by(organisation_id=workspace.organisation))
    return (Credentials(**rows[0].secret), rows[0].created_at) if rows else None


def save_account(workspace: Workspace, credentials: Credentials) -> None:
    row = {"organisation_id": workspace.organisation, "secret": asdict(credentials), "created_at": now()}
    with workspace.database.write() as connection:
        upsert(connection, google_accounts, [row], ["secret", "created_at"])
        connection.execute(delete(google_consents).filter_by(organisation_id=workspace.organisation))
    workspace.database.wipe_log()


def forget(workspace: Workspace) -> None:
    with workspace.database.write() as connection:
        for table in (google_accounts, google_consents):
            connection.execute(delete(table).filter_by(organisation_id=workspace.organisation))
    workspace.database.wipe_log()


def save_attempt(workspace: Workspace, attempt: Attempt) -> None:
    row = {"organisation_id": workspace.organisation, "secret": asdict(attempt), "created_at": now()}
    with workspace.database.write() as connection:
        upsert(connection, google_consents, [row], ["secret", "created_at"])


def read_attempt(workspace: Workspace) -> Attempt | None:
    """Gives the sign-in that is under way, unless its time is up."""
    rows = workspace.database.rows(select(google_consents).filter_by(organisation_id=workspace.organisation))
    if not rows or datetime.now(UTC) - datetime.fromisoformat(rows[0].created_at) > CONSENT_TIME:
        return None
    return Attempt(**rows[0].secret | {"client": Credentials(**rows[0].secret["client"])})


def end_attempt(workspace: Workspace) -> None:
    workspace.database.execute(delete(google_consents).filter_by(organisation_id=workspace.organisation))
