"""OpenAPI and Swagger descriptions, as pages of Markdown."""

from arpent.harvests.convert.openapi.descriptions import read_description

__all__ = ["read_description"]
