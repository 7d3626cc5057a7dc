"""A product's pages as chunks for a language model, and the chunks that its last run added, changed and removed."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from arpent.db.database import Database
from arpent.harvests.models.products import Resolution, SavedPage
from arpent.harvests.store.documents import read_documents
from arpent.harvests.store.products import CurrentHarvest
from arpent.harvests.store.replaced import Replacement, read_replaced, replaced_positions, replacement_of
from arpent.search.models import Chunk
from arpent.search.sections import address_of, chunk_id, count_tokens, sections_of, text_hash, text_of


def chunks_of(pages: Iterable[SavedPage], result: Resolution, max_tokens: int) -> Iterator[Chunk]:
    for page in pages:
        for section in sections_of(page.markdown, page.title, max_tokens):
            text = text_of(page.markdown[section.start : section.end], section.table_header)
            yield Chunk(
                id=chunk_id(result.key, page.url, section),
                product=result.product,
                url=address_of(page.url, section.anchor),
                headings=section.headings,
                text=text,
                tokens=count_tokens(text),
                hash=text_hash(text),
                lang=result.language_of(page),
                version=result.version,
            )


def changed_chunks(database: Database, product: CurrentHarvest, max_tokens: int) -> Iterator[tuple[str, Chunk]]:
    """Gives each chunk that the last run `added`, `changed` or `removed`. Only the pages that differ are cut."""
    result, harvest_id = product.result, product.harvest_id
    if harvest_id is None or (replacement := replacement_of(database, harvest_id)) is Replacement.OUTDATED:
        return
    added, positions = set(result.added), replaced_positions(database, harvest_id)

    def earlier_chunks(position: int | None) -> Iterator[Chunk]:
        return chunks_of(read_replaced(database, harvest_id, position), result, max_tokens)

    for page in read_documents(database, harvest_id):
        if page.url in added or page.url in positions or replacement is Replacement.FIRST:
            before = {each.id: each for each in earlier_chunks(positions.pop(page.url, None))}
            for chunk in chunks_of([page], result, max_tokens):
                old = before.pop(chunk.id, None)
                if old is None or replace(old, lang=chunk.lang) != chunk:
                    yield "changed" if old else "added", chunk
            yield from (("removed", chunk) for chunk in before.values())
    for position in positions.values():
        yield from (("removed", chunk) for chunk in earlier_chunks(position))
