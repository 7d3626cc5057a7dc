"""A program that was written for a release keeps working."""

from pathlib import Path

import pytest
from support.release import public_surface
from support.server import Server

SURFACES = sorted(Path(__file__).parent.glob("*/surface.txt"))


@pytest.mark.parametrize("surface", SURFACES, ids=lambda path: path.parent.name)
def test_every_command_flag_field_route_setting_and_tool_is_still_there(surface, home):
    with Server(home) as server:
        today = set(public_surface(server.http.get("/api/openapi.json").json()))
    assert [line for line in surface.read_text("utf-8").splitlines() if line not in today] == []
