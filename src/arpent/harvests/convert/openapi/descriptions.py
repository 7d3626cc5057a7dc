"""A description as pages: one for each operation, its introduction, and the schemas that none uses."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from arpent.core.limits import FACT_LENGTH
from arpent.harvests.convert.documents import document_from_markdown
from arpent.harvests.convert.openapi.operations import Operation, OperationWriter, operations_in, servers_of
from arpent.harvests.convert.openapi.references import unused_schemas
from arpent.harvests.convert.openapi.schemas import Schemas, SizeBudget
from arpent.harvests.convert.openapi.source import Fields, as_text, resolve, security_schemes
from arpent.harvests.convert.syntax import code_span, count_words, escaped
from arpent.harvests.models.documents import Document
from arpent.harvests.platforms.values import dict_in, dig, list_in

_OPERATIONS = 50_000  # the largest public descriptions have under 20,000
_PAGE_CHARACTERS = 500_000
_SMALL_PAGE_CHARACTERS = 2000
_GROWTH = 50  # how many times its own size a description may become, beyond a few full pages
_ALL_CHARACTERS = 60_000_000
_INTRODUCTION_WORDS = 20
_SLUG_LENGTH = 120
_CUT = "The rest of this page is left out, because it is too long."


def pages_of(root: Fields, url: str, size: int) -> list[Document]:
    """Converts an OpenAPI 3 or Swagger 2 description, whose text has that size, to pages."""
    url = url.partition("#")[0]
    webhooks = operations_in(root, root.get("webhooks") or root.get("x-webhooks"), are_webhooks=True)
    operations = list(islice(chain(operations_in(root, root.get("paths")), webhooks), _OPERATIONS))
    overview = list(_overview(root, url))
    pages = (
        [_page(f"{url}#overview", _api_title(root), overview, SizeBudget(10 * _PAGE_CHARACTERS))] if overview else []
    )
    left = min(4 * _PAGE_CHARACTERS + _GROWTH * size, _ALL_CHARACTERS)
    for done, (operation, slug) in enumerate(zip(operations, _slugs(operations), strict=True)):
        # No page takes so much that those after it get nothing.
        allowed = min(max(4 * left // (len(operations) - done + 3), _SMALL_PAGE_CHARACTERS), _PAGE_CHARACTERS)
        budget = SizeBudget(allowed)
        blocks = OperationWriter(root, url, budget).blocks(operation)
        pages.append(_page(f"{url}#{slug}", operation.title, blocks, budget))
        left -= allowed - max(budget.left, 0)
    if unused := unused_schemas(root):
        budget = SizeBudget(min(_PAGE_CHARACTERS + _GROWTH * size, 10 * _PAGE_CHARACTERS))
        outlines = ((f"## {escaped(name)}", Schemas(root, budget).outline(each)) for name, each in unused.items())
        pages.append(_page(f"{url}#schemas", "Other schemas", chain.from_iterable(outlines), budget))
    return pages


def _page(url: str, title: str, blocks: Iterable[str], budget: SizeBudget) -> Document:
    written, cut = [], False
    room = 2 * budget.left  # a schema that spends the whole budget still fits, with its indentation
    for block in blocks:
        if len(block) > room:
            written.append(_CUT)
            cut = True
            break
        room -= len(block) + 2
        written.append(block)
    budget.left = min(budget.left, room)
    body = "\n\n".join(filter(None, written))
    title = title[:FACT_LENGTH]
    return replace(document_from_markdown(url, "", f"# {escaped(title)}\n\n{body}"), title=title, cut=cut)


def _slugs(operations: list[Operation]) -> Iterator[str]:
    """Names each page by its method and path, which change less often than a summary and always exist."""
    taken: Counter[str] = Counter()
    for operation in operations:
        name = f"{'webhook ' * operation.is_webhook}{operation.method} {operation.path}".lower()
        slug = re.sub(r"[^a-z0-9]+", "-", name)[:_SLUG_LENGTH].strip("-")
        taken[slug] += 1
        yield slug if taken[slug] == 1 else f"{slug}--{taken[slug]}"


def _api_title(root: Fields) -> str:
    return " ".join(as_text(dig(root, "info", "title")).split()) or "API overview"


def _overview(root: Fields, url: str) -> Iterator[str]:
    info = dict_in(root, "info")
    topics = [
        (as_text(tag.get("name")), as_text(tag.get("description")))
        for tag in map(dict_in, list_in(root, "tags")[:2000])
    ]
    topics += [
        (f"Authentication: {name}", as_text(resolve(root, scheme).get("description")))
        for name, scheme in islice(security_schemes(root).items(), 100)
    ]
    introduction = as_text(info.get("description")) or as_text(info.get("summary"))
    if sum(count_words(text[:1000]) for text in (introduction, *(text for _, text in topics))) < _INTRODUCTION_WORDS:
        return
    yield introduction
    if version := as_text(info.get("version")):
        yield f"Version: {code_span(version)}"
    yield "\n".join(f"- Server: {code_span(server)}" for server in servers_of(root, root.get("servers"), url))
    for name, text in topics:
        if text:
            yield from (f"## {escaped(name)}", text)
