"""A crawl's options as one JSON object, the extractors that read its pages, and the rules that it could not judge."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

_OPTIONS: dict[str, sa.types.TypeEngine[Any]] = {
    **dict.fromkeys(("sitemap_only", "ignore_robots", "render", "check_external"), sa.Boolean()),
    "max_pages": sa.Integer(),
    "include": sa.JSON(),
    "exclude": sa.JSON(),
}
# Every page so far was read by the first version of these.
_EXTRACTORS = (
    *("alternates", "conflicting_canonicals", "has_exhibit", "has_viewport", "images_without_alt"),
    *("insecure_resources", "is_shell", "json_ld_fault", "opening", "stray_alternates", "stray_canonical"),
    "unnamed_links",
)
# Within a JSON string a quote is escaped, so these match only keys.
_RENAMED = {
    '"no_viewport":true': '"has_viewport":false',
    '"insecure":[': '"insecure_resources":[',
    '"canonicals":[': '"conflicting_canonicals":[',
}


def upgrade() -> None:
    _move_options()
    op.add_column("facts", sa.Column("extractor_set", sa.Integer, nullable=False, server_default="0"))
    facts = sa.table("facts", sa.column("extras", sa.Text), sa.column("detail", sa.Text))
    extras = facts.c.extras
    for old, new in _RENAMED.items():
        op.execute(facts.update().where(extras.contains(old)).values(extras=sa.func.replace(extras, old, new)))
    rest = sa.func.coalesce(sa.literal(",") + sa.func.substr(extras, 2, type_=sa.Text), "}", type_=sa.Text)
    unrendered = facts.c.detail.startswith("its scripts could not be run")
    op.execute(facts.update().where(unrendered).values(extras=sa.literal('{"scripts_failed":true') + rest))


def _move_options() -> None:
    for name in ("options", "extractors"):
        op.add_column("crawls", sa.Column(name, sa.JSON, nullable=False, server_default="{}"))
    op.add_column("crawls", sa.Column("not_checked", sa.JSON))
    old = [sa.column(name, kind) for name, kind in _OPTIONS.items()]
    crawls = sa.table("crawls", sa.column("id"), sa.column("options", sa.JSON), sa.column("extractors", sa.JSON), *old)
    connection, extractors = op.get_bind(), {"0": dict.fromkeys(_EXTRACTORS, 1)}
    for id, *values in connection.execute(sa.select(crawls.c.id, *old)).all():
        options = dict(zip(_OPTIONS, values, strict=True))
        connection.execute(crawls.update().where(crawls.c.id == id).values(options=options, extractors=extractors))
    for name in _OPTIONS:
        op.drop_column("crawls", name)
