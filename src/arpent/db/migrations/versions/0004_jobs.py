"""Jobs, workers, schedules, and what an interrupted batch goes on from."""

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "jobs",
        *required(sa.Integer, "id", "organisation_id", "done", "attempts", "crashes"),
        *required(sa.Text, "kind", "subject", "state", "created_at"),
        *(sa.Column(name, sa.Text) for name in ("claim", "phase", "worker", "started_at", "finished_at", "error")),
        *(sa.Column(name, sa.Integer) for name in ("total", "schedule_id")),
        *(sa.Column(name, sa.JSON) for name in ("request", "result")),
        sa.PrimaryKeyConstraint("id", name="pk_jobs"),
        sa.UniqueConstraint("claim", name="uq_jobs_claim"),
        belongs("jobs", "organisation_id", "organisations"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_jobs_state_id", "jobs", ["state", "id"])
    op.create_index("ix_jobs_organisation_id_id", "jobs", ["organisation_id", "id"])
    op.create_table(
        "workers",
        *required(sa.Text, "name", "machine", "started_at"),
        *required(sa.BigInteger, "pid"),
        *required(sa.Double, "beat"),
        *required(sa.Integer, "jobs"),
        sa.PrimaryKeyConstraint("name", name="pk_workers"),
    )
    op.create_table(
        "schedules",
        *required(sa.Integer, "id", "organisation_id"),
        *required(sa.Text, "kind", "subject", "claim", "cron", "timezone"),
        *required(sa.JSON, "request"),
        *required(sa.Double, "next_at"),
        sa.Column("last_at", sa.Double),
        sa.PrimaryKeyConstraint("id", name="pk_schedules"),
        sa.UniqueConstraint("claim", "cron", name="uq_schedules_claim_cron"),
        belongs("schedules", "organisation_id", "organisations"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "batches",
        *required(sa.Integer, "organisation_id"),
        *required(sa.Text, "key", "run", "started_at"),
        sa.PrimaryKeyConstraint("organisation_id", "key", name="pk_batches"),
        belongs("batches", "organisation_id", "organisations"),
    )
    op.create_table(
        "visits",
        *required(sa.Integer, "harvest_id"),
        *required(sa.Text, "key"),
        *required(sa.LargeBinary, "visit"),
        sa.PrimaryKeyConstraint("harvest_id", "key", name="pk_visits"),
        belongs("visits", "harvest_id", "harvests"),
    )
    op.add_column("harvests", sa.Column("run", sa.Text))
    op.create_index("ix_harvests_run", "harvests", ["run"])
