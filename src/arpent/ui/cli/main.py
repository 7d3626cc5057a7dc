"""The `arpent` command. Each subcommand imports what it needs only when it runs."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from arpent.core.errors import ArpentError
from arpent.core.redaction import redact
from arpent.core.text import without_controls
from arpent.ui.cli import (
    admin,
    alerts,
    audit,
    docs,
    embeddings,
    extractors,
    google,
    ignore,
    jobs,
    keywords,
    logs,
    reports,
    schedules,
    serve,
    site_moves,
    sites,
    speed,
    suggest,
)
from arpent.ui.cli.listings import add_listings
from arpent.ui.cli.main_group import MainGroup
from arpent.ui.cli.output import remark


class _SafeFormatter(logging.Formatter):
    """Masks secrets, and keeps a site's text from steering the terminal."""

    def format(self, record: logging.LogRecord) -> str:
        return without_controls(redact(super().format(record)))


class _LogFile(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from arpent.db.log_file import append_to_log

        append_to_log(self.format(record))


@contextmanager
def logging_for_command(*, verbose: bool) -> Iterator[None]:
    logger = logging.getLogger("arpent")
    handlers: list[logging.Handler] = [_LogFile(logging.WARNING), logging.StreamHandler(sys.stderr)]
    if not verbose:  # a server has no other way to tell its operator
        handlers[1].addFilter(logging.Filter("arpent.ui.server"))
    logger.setLevel(logging.DEBUG if verbose else logging.WARNING)
    for handler in handlers:
        handler.setFormatter(_SafeFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
        logger.addHandler(handler)
    try:
        yield
    finally:
        logger.setLevel(logging.NOTSET)
        for handler in handlers:
            logger.removeHandler(handler)


_INTERRUPTED = 130
_NEW_OBJECTS = 20_000  # between collections; at the default of 700, they take a tenth of the start

app = typer.Typer(
    cls=MainGroup,
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    audit.audit,
    sites.pages,
    sites.changes,
    sites.crawls,
    reports.cause,
    reports.report,
    reports.brand,
    sites.rules,
    speed.speed,
    site_moves.check,
    site_moves.sitemap,
    serve.demo,
    jobs.worker,
    serve.mcp,
    serve.serve,
):
    app.command()(command)
app.add_typer(ignore.app, name="ignore")
app.add_typer(extractors.app, name="extractors")
app.add_typer(keywords.app, name="keywords")
app.add_typer(google.app, name="google")
app.add_typer(suggest.app, name="suggest")
app.add_typer(logs.app, name="logs")
app.add_typer(reports.share, name="share")
app.add_typer(sites.app, name="sites")
app.add_typer(docs.app, name="docs")
app.add_typer(embeddings.app, name="embeddings")
app.add_typer(jobs.app, name="jobs")
app.add_typer(schedules.app, name="schedule")
app.add_typer(alerts.app, name="alerts")
app.add_typer(admin.app, name="admin")
app.add_typer(admin.database, name="database")
add_listings(app)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"arpent {version('arpent')}")
        raise typer.Exit


@app.callback()
def arpent(
    context: typer.Context,
    org: Annotated[str | None, typer.Option(metavar="NAME", help="Act for this organisation (ARPENT_ORG).")] = None,
    verbose: Annotated[bool, typer.Option("--verbose", help="Log each request and fault to standard error.")] = False,
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Survey websites: audit a site for SEO, or save vendors' documentation as Markdown."""
    if org is not None:
        from arpent.db.workspace import acting_for

        context.with_resource(acting_for(org))


def _shared_options(arguments: list[str]) -> tuple[list[str], list[str]]:
    """Parts the options of every command, which may stand anywhere, from the command's own arguments."""
    shared: list[str] = []
    own: list[str] = []
    rest = iter(arguments)
    for argument in rest:
        if argument == "--":
            own += [argument, *rest]
        elif argument == "--verbose" or argument.startswith("--org="):
            shared.append(argument)
        elif argument == "--org" and (name := next(rest, None)) is not None:
            shared += [argument, name]
        else:
            own.append(argument)
    return shared, own


def main() -> None:
    gc.set_threshold(_NEW_OBJECTS)
    atexit.register(gc.freeze)  # the last collection would only delay the exit
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    shared, own = _shared_options(sys.argv[1:])
    with logging_for_command(verbose="--verbose" in shared):
        _run([*shared, *own])


def _run(arguments: list[str]) -> None:
    try:
        app(arguments, prog_name="arpent")
    except SystemExit as ending:
        if ending.code != _INTERRUPTED:
            raise
        remark("Stopped. What was saved is kept, and the same command goes on from there.")
        os._exit(_INTERRUPTED)  # a thread that is stuck in a name lookup would hold up a normal exit
    except ArpentError as error:
        remark(f"arpent: {error}")
        sys.exit(2)
    except Exception as error:
        if os.environ.get("ARPENT_DEBUG", "").lower() in ("1", "true", "yes", "on"):
            raise
        if isinstance(error, OSError):
            remark(f"arpent: the system refused: {error}")
            os._exit(2)  # output that could not be written would be tried again at exit
        logging.getLogger(__name__).exception("The command met a bug")
        remark(f"arpent: this is a bug in arpent ({type(error).__name__}: {error}). ARPENT_DEBUG=1 shows where it is.")
        sys.exit(2)
