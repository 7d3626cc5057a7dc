"""Write a file that a user asked for."""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from arpent.core.files import expanded, replacing


def export(path: Path, write: Callable[[BinaryIO], None]) -> None:
    """An earlier file at that path stays whole unless the new one is."""
    with replacing(expanded(path)) as file:
        write(file)
