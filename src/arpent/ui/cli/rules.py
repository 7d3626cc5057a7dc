"""`arpent rules`."""

from arpent.tabular.export.tables import Table
from arpent.ui.cli.output import Format, FormatOption, JsonOption, Listing, OutputOption, emit


def rules(format: FormatOption = None, output: OutputOption = None, as_json: JsonOption = False) -> None:
    """List the issues that an audit can raise, with their advice."""
    from arpent.audits.actions.rules import list_rules

    rows = [(rule.id, rule.severity.value, rule.summary, rule.advice) for rule in list_rules()]
    listing = Listing(
        records=list_rules,
        table=lambda: Table("Rules", ["id", "severity", "summary", "advice"], rows),
        screen=lambda: Table(
            "Rules", ["Issue", "Severity", "Advice"], [(*row[:2], ". ".join(row[2:])) for row in rows]
        ),
    )
    emit(listing, Format.JSON if as_json else format, output)
