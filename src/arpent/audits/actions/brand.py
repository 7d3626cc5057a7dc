"""The name, logo and colour that an organisation's reports carry."""

import re

from arpent.audits.logos import logo_url
from arpent.audits.models.brands import Brand
from arpent.audits.store.reports import read_brand, save_brand
from arpent.core import limits
from arpent.core.errors import InputError
from arpent.core.messages import Message
from arpent.core.options import about_option
from arpent.core.text import one_line
from arpent.db.workspace import Workspace


def get_brand(workspace: Workspace) -> Brand:
    return read_brand(workspace.database, workspace.organisation)


def update_brand(
    workspace: Workspace,
    *,
    name: str | None = None,
    colour: str | None = None,
    logo: bytes | None = None,
    no_logo: bool = False,
) -> Brand:
    """Changes what is given, or nothing if any of it is refused. An empty name or colour removes it."""
    changes: dict[str, str | None] = {"logo": None} if no_logo else {}
    if name is not None:
        with about_option("name"):
            changes["name"] = checked_name(name) or None
    if colour is not None:
        with about_option("colour"):
            changes["colour"] = _colour(colour.strip()) if colour.strip() else None
    if logo is not None:
        with about_option("file"):
            changes["logo"] = logo_url(logo)
    if changes:
        save_brand(workspace.database, workspace.organisation, changes)
    return get_brand(workspace)


def checked_name(name: str) -> str:
    if len(name := one_line(name)) > limits.NAME_LENGTH:
        raise InputError(Message("A name may have {count} characters at most.", count=limits.NAME_LENGTH))
    return name


def _colour(text: str) -> str:
    if not (found := re.fullmatch("#?((?:[0-9a-f]{3}){1,2})", text.lower())):
        raise InputError(Message("Give the colour as a hex code, such as #0b6b5d."))
    return "#" + (found[1] if len(found[1]) == 6 else "".join(digit * 2 for digit in found[1]))
