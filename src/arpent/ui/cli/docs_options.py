"""The options that several `arpent docs` commands take."""

from pathlib import Path
from typing import Annotated

import typer

OutOption = Annotated[Path, typer.Option(metavar="DIR", help="Each product gets a folder in it.")]
NoAgentOption = Annotated[bool, typer.Option("--no-agent", help="Never call the model.")]
FreshOption = Annotated[bool, typer.Option("--fresh", help="Start over instead of resuming an interrupted run.")]
LlmsFullOption = Annotated[bool, typer.Option("--llms-full", help="Also write all pages into llms-full.txt.")]
JsonLinesOption = Annotated[bool, typer.Option("--json", help="Print one line of JSON for each product.")]
