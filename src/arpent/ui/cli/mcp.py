"""`arpent mcp`."""

from importlib.util import find_spec

from arpent.core.errors import InputError


def mcp() -> None:
    """Serve tools to a coding assistant, over standard input and output."""
    if find_spec("mcp") is None:
        raise InputError("The MCP server needs an extra: pip install 'arpent[mcp]'")
    from arpent.db.workspace import open_workspace
    from arpent.ui.mcp.server import build_server

    with open_workspace() as workspace:
        build_server(workspace).run("stdio")
