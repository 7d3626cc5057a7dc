"""OpenAPI and Swagger descriptions, as pages of Markdown."""

from arpent.harvests.convert.openapi.descriptions import pages_of
from arpent.harvests.convert.openapi.source import load
from arpent.harvests.models.documents import Document


def read_description(url: str, text: str) -> list[Document]:
    root = load(text)
    return pages_of(root, url, len(text)) if root else []
