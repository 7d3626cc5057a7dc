"""The vectors of passages, for matching by meaning."""

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.create_table(
        "passage_indexes",
        *required(sa.Integer, "id", "organisation_id", "passages"),
        sa.Column("site_id", sa.Integer),
        sa.Column("product_id", sa.Integer),
        *required(sa.Text, "model", "revision"),
        *required(sa.LargeBinary, "centre"),
        sa.PrimaryKeyConstraint("id", name="pk_passage_indexes"),
        sa.UniqueConstraint("site_id", "model", name="uq_passage_indexes_site_id_model"),
        sa.UniqueConstraint("product_id", "model", name="uq_passage_indexes_product_id_model"),
        *(belongs("passage_indexes", f"{owner}_id", f"{owner}s") for owner in ("organisation", "site", "product")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "passage_vectors",
        *required(sa.Integer, "index_id"),
        *required(sa.BigInteger, "hash"),
        *required(sa.LargeBinary, "vector"),
        sa.PrimaryKeyConstraint("index_id", "hash", name="pk_passage_vectors"),
        belongs("passage_vectors", "index_id", "passage_indexes"),
    )
    op.create_table(
        "passage_blocks",
        *required(sa.Integer, "index_id", "number"),
        *required(sa.LargeBinary, "entries", "bits"),
        sa.PrimaryKeyConstraint("index_id", "number", name="pk_passage_blocks"),
        belongs("passage_blocks", "index_id", "passage_indexes"),
    )
