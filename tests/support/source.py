"""The package's own source, for the tests that read it."""

import ast
from functools import cache
from pathlib import Path

import arpent

SOURCE = Path(arpent.__file__).parent


@cache
def modules():
    """Gives each module's path, with its calls and assignments."""
    return [(path.relative_to(SOURCE).as_posix(), _nodes(path)) for path in sorted(SOURCE.rglob("*.py"))]


def _nodes(path):
    return [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call | ast.Assign)]
