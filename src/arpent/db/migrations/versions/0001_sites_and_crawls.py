"""Organisations, claims, sites, and each crawl's facts, links and issues."""

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0001"
down_revision = None


def upgrade() -> None:
    organisations = op.create_table(
        "organisations",
        *required(sa.Integer, "id"),
        *required(sa.Text, "name"),
        sa.PrimaryKeyConstraint("id", name="pk_organisations"),
        sa.UniqueConstraint("name", name="uq_organisations_name"),
    )
    op.bulk_insert(organisations, [{"name": "default"}])
    op.create_table(
        "claims",
        *required(sa.Text, "name", "token", "machine"),
        *required(sa.BigInteger, "pid"),
        *required(sa.Double, "beat"),
        sa.PrimaryKeyConstraint("name", name="pk_claims"),
    )
    op.create_table(
        "sites",
        *required(sa.Integer, "id", "organisation_id"),
        *required(sa.Text, "key", "url"),
        sa.Column("answered", sa.Boolean),
        sa.PrimaryKeyConstraint("id", name="pk_sites"),
        sa.UniqueConstraint("organisation_id", "key", name="uq_sites_organisation_id_key"),
        belongs("sites", "organisation_id", "organisations"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "crawls",
        *required(sa.Integer, "id", "site_id", "max_pages", "pages"),
        *required(sa.Text, "state", "started_at", "sitemap"),
        *required(sa.Boolean, "sitemap_only", "ignore_robots", "truncated"),
        *required(sa.JSON, "warnings"),
        *(sa.Column(name, sa.Text) for name in ("finished_at", "home", "judged_with")),
        sa.PrimaryKeyConstraint("id", name="pk_crawls"),
        belongs("crawls", "site_id", "sites"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_crawls_site_id", "crawls", ["site_id"])
    op.create_table(
        "frontier",
        *required(sa.Integer, "crawl_id", "found"),
        *required(sa.Text, "url"),
        *required(sa.Boolean, "listed"),
        sa.Column("position", sa.Integer),
        sa.PrimaryKeyConstraint("crawl_id", "found", name="pk_frontier"),
        belongs("frontier", "crawl_id", "crawls"),
        sqlite_with_rowid=False,
    )
    optional = "final_url failure redirects title meta_description h1 lang canonical robots googlebot x_robots_tag"
    op.create_table(
        "facts",
        *required(sa.Integer, "crawl_id", "position", "status", "h1_count", "word_count"),
        *required(sa.Text, "url", "detail", "content_type", "crawled_at"),
        *required(sa.Boolean, "html", "cut", "in_sitemap"),
        *(sa.Column(name, sa.Text) for name in optional.split()),
        sa.PrimaryKeyConstraint("crawl_id", "position", name="pk_facts"),
        belongs("facts", "crawl_id", "crawls"),
    )
    op.create_table(
        "links",
        *required(sa.Integer, "crawl_id", "position"),
        *required(sa.LargeBinary, "targets"),
        sa.PrimaryKeyConstraint("crawl_id", "position", name="pk_links"),
        belongs("links", "crawl_id", "crawls"),
    )
    op.create_table(
        "issues",
        *required(sa.Integer, "crawl_id", "position"),
        *required(sa.Text, "rule", "evidence"),
        sa.PrimaryKeyConstraint("crawl_id", "position", "rule", name="pk_issues"),
        belongs("issues", "crawl_id", "crawls"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "pages",
        *required(sa.Integer, "site_id"),
        *required(sa.BigInteger, "key"),
        *required(sa.Integer, "crawl_id", "position"),
        *required(sa.Boolean, "seen"),
        sa.PrimaryKeyConstraint("site_id", "key", name="pk_pages"),
        belongs("pages", "site_id", "sites"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_pages_site_id_crawl_id_position", "pages", ["site_id", "crawl_id", "position"])
