"""What tells one product from another, and where each page's text was read."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

import sqlalchemy as sa
from alembic import op

from arpent.core.redaction import split_tokens, without_secrets
from arpent.core.urls import host_of, is_address, normalise, registrable_domain, site_key

revision = "0010"
down_revision = "0009"

_HOME_PATH = re.compile(r"(?:[a-z]{2}(?:[-_][a-z]{2})?(?:/|$))?(?:(?:index|default|home)\.\w+)?", re.IGNORECASE)

_products = sa.table(
    "products",
    *map(sa.column, ("id", "organisation_id", "key", "place", "lang", "name", "lesson")),
    sa.column("target", sa.JSON),
    sa.column("options", sa.JSON),
    sa.column("harvest_id"),
)
_lessons = sa.table("lessons", sa.column("organisation_id"), sa.column("key"), sa.column("lesson", sa.JSON))
_harvests = sa.table("harvests", sa.column("id"), sa.column("product_id"))
_log = sa.table("log_lines", sa.column("harvest_id"), sa.column("stage"), sa.column("line", sa.JSON))


def upgrade() -> None:
    op.add_column("documents", sa.Column("sources", sa.JSON))
    op.add_column("products", sa.Column("place", sa.Text))
    op.add_column("products", sa.Column("name", sa.Text))
    for name in ("lang", "lesson"):
        op.add_column("products", sa.Column(name, sa.Text, nullable=False, server_default=""))
    connection = op.get_bind()
    domains = {(row[0], row[1]): row[2].get("domain") for row in connection.execute(sa.select(_lessons))}
    for row in connection.execute(sa.select(_products)).all():
        lang = ((row.options or {}).get("lang") or "").lower().replace("_", "-")
        identity = _typed(row, domains) if row.target["address"] else _looked_up(connection, row, domains)
        target = dict(row.target)
        if target["address"]:
            target["address"] = without_secrets(target["address"])
            target["product"] = target["product"] if target["name"] else without_secrets(target["product"])
        change = sa.update(_products).where(_products.c.id == row.id)
        connection.execute(change.values(target=target, lang="" if lang == "en" else lang, **identity))


def _typed(row: sa.Row[Any], domains: Mapping[tuple[int, str], str | None]) -> dict[str, str | None]:
    address, name, is_place = (row.target[field] for field in ("address", "name", "is_place"))
    url = normalise(address if re.match(r"\w+://", address) else f"https://{address}") or f"https://{row.key}/"
    domain, lesson = site_key(url), f"vendor:{row.key}"
    if not (name or is_place or is_address(host_of(url))) and registrable_domain(host_of(url)) == domain:
        lesson = f"vendor:{domain.partition('.')[0]}"
    if domains.get((row.organisation_id, lesson)) not in (None, domain):
        lesson = f"vendor:{domain}"
    return {"place": _place(url) if is_place else domain, "name": name and name.casefold(), "lesson": lesson}


def _looked_up(
    connection: sa.Connection, row: sa.Row[Any], domains: Mapping[tuple[int, str], str | None]
) -> dict[str, str | None]:
    """A name's place is the home page that its log shows, else its lesson's domain."""
    lesson = f"vendor:{row.key}"
    place = domains.get((row.organisation_id, lesson))
    lines = sa.select(_log.c.line).join(_harvests, _harvests.c.id == _log.c.harvest_id)
    lines = lines.where(_harvests.c.product_id == row.id, _log.c.stage == "domain")
    if row.harvest_id is not None:
        lines = lines.where(_harvests.c.id <= row.harvest_id)
    line = connection.scalar(lines.order_by(_harvests.c.id.desc()).limit(1))
    for tested in line["domain_tested"] if line else ():
        if tested["outcome"] in ("wikidata", "confirmed") and place in (None, site_key(tested["url"])):
            is_home = _HOME_PATH.fullmatch(tested["url"].split("/", 3)[3].partition("?")[0])
            place = site_key(tested["url"]) if is_home else _place(tested["url"])
            break
    return {"place": place, "name": row.key, "lesson": lesson}


def _place(url: str) -> str:
    path = split_tokens(url)[0].split("/", 3)[3].strip("/")
    return f"{site_key(url)}/{unquote(path)}" if path else site_key(url)
