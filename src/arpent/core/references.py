"""The names for where a link stands in its page, and for what a resource is."""

from enum import StrEnum


class Position(StrEnum):
    CONTENT = "content"
    NAVIGATION = "navigation"
    HEADER = "header"
    FOOTER = "footer"
    ASIDE = "aside"


class ResourceKind(StrEnum):
    IMAGE = "image"
    STYLE = "style"
    SCRIPT = "script"
    FONT = "font"
    MEDIA = "media"
    FRAME = "frame"
