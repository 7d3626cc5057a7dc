"""The template that was learned for each root of a product."""

from dataclasses import asdict

from pydantic import TypeAdapter
from sqlalchemy import select

from arpent.db.database import upsert
from arpent.db.schema.docs import root_templates
from arpent.harvests.store.products import Harvest
from arpent.html.furniture import Template


def read_templates(harvest: Harvest) -> dict[str, Template]:
    query = select(root_templates.c.root, root_templates.c.template)
    with harvest.lease.database.read() as connection:
        rows = connection.execute(query.where(root_templates.c.product_id == harvest.product_id))
        return {root: TypeAdapter(Template).validate_python(template) for root, template in rows}


def save_template(harvest: Harvest, root: str, template: Template) -> None:
    row = {"product_id": harvest.product_id, "root": root, "template": asdict(template)}
    with harvest.lease.write() as connection:
        upsert(connection, root_templates, [row], ["template"])
