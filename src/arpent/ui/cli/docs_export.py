"""`arpent docs export`, and the file of chunks that a refresh writes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arpent.core.errors import InputError
from arpent.core.files import expanded, replacing
from arpent.core.text import counted, one_line
from arpent.harvests.models.editions import Edition
from arpent.harvests.options import ResolveOptions
from arpent.search.models import CHUNK_TOKENS
from arpent.tabular.export.json import to_json
from arpent.ui.cli.options import with_flags
from arpent.ui.cli.output import remark

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace

Products = Annotated[list[str] | None, typer.Argument(metavar="PRODUCT...", help="Default: all.")]
JsonLinesOption = Annotated[bool, typer.Option("--json", help="Print one line of JSON for each product.")]
LangOption = Annotated[str | None, typer.Option("--lang", metavar="CODE", help="Only the edition in this language.")]
VersionOption = Annotated[str | None, typer.Option("--version", metavar="V", help="Only the edition of this version.")]
MaxTokensOption = Annotated[
    int | None, typer.Option(metavar="N", help=f"The size of a chunk. Default: {CHUNK_TOKENS}.")
]


@with_flags(ResolveOptions, [each for each in ResolveOptions.declared() if each.name == "llms_full"])
def export(
    context: typer.Context,
    products: Products = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Each product gets a folder in it.")] = Path("harvest"),
    *,
    options: ResolveOptions,
    offline: Annotated[bool, typer.Option("--offline", help="Make inner links relative, and save the images.")] = False,
    chunks: Annotated[Path | None, typer.Option(metavar="FILE", help="Write sections as JSON Lines instead.")] = None,
    max_tokens: MaxTokensOption = None,
    changes: Annotated[
        bool, typer.Option("--changes", help="Only the chunks that the last run added, changed and removed.")
    ] = False,
    lang: LangOption = None,
    version: VersionOption = None,
    as_json: JsonLinesOption = False,
) -> None:
    """Write products' folders, or their chunks, from the database."""
    from arpent.db.workspace import open_workspace
    from arpent.harvests.actions.export import export_products, products_to_export

    size = chunk_size(chunks, max_tokens)
    if changes and not chunks:
        raise InputError("--changes lists chunks, so it needs a file for them: --chunks FILE")
    with open_workspace() as workspace:
        chosen = products_to_export(workspace, products or (), Edition(lang, version))
        if chunks:
            for key, counts in save_chunks(workspace, [each.key for each in chosen], chunks, size, changes).items():
                sentence = f"{key}: {chunk_counts(counts, changes)} in {chunks}"
                if as_json:
                    typer.echo(to_json({"key": key, "file": str(chunks), "chunks": 0, **counts}))
                else:
                    remark(sentence)  # the chunks may be going to standard output
        has_out = (source := context.get_parameter_source("out")) is not None and source.name != "DEFAULT"
        if chunks and not (has_out or offline or options.llms_full):
            return
        for result, images in export_products(workspace, chosen, out, llms_full=options.llms_full, offline=offline):
            sentence = f"{result.product}: {counted(result.pages, 'page')} in {result.folder}"
            if images:
                sentence += f", with {counted(images.saved, 'image')}"
                sentence += f"; {images.failed:,} not saved, whose address stays" * bool(images.failed)
            record = asdict(result) | ({"images_saved": images.saved, "images_failed": images.failed} if images else {})
            typer.echo(to_json(record) if as_json else one_line(sentence))


def chunk_size(chunks: Path | None, max_tokens: int | None) -> int:
    from arpent.harvests.actions.chunks import check_chunk_size

    if max_tokens is None:
        return CHUNK_TOKENS
    if not chunks:
        raise InputError("--max-tokens is the size of a chunk, so it needs a file for them: --chunks FILE")
    check_chunk_size(max_tokens)
    return max_tokens


def save_chunks(
    workspace: "Workspace", keys: Sequence[str], path: Path, max_tokens: int, changes: bool
) -> dict[str, Counter[str]]:
    from arpent.harvests.actions.chunks import write_chunks

    with replacing(expanded(path)) as file:
        return write_chunks(workspace, keys, file, max_tokens, changes=changes)


def chunk_counts(counts: Counter[str], changes: bool) -> str:
    spread = ", ".join(f"{counts[change]:,} {change}" for change in ("added", "changed", "removed"))
    return counted(counts["chunks"], "chunk") + f" ({spread})" * changes
