"""Words the result of importing a log, for the terminal and the app."""

from arpent.core.messages import Message, Plural, joined
from arpent.logs.models import LogImport


def import_lines(report: LogImport) -> list[str]:
    """Gives the result in one line, and then a line for each thing that the user should know."""
    extras = (
        Message("{count} already known", count=report.already_known),
        Plural("{count} impostor|{count} impostors", count=report.impostors),
        Plural("{count} line of other hosts|{count} lines of other hosts", count=report.other_hosts),
    )
    counts = [
        Plural("{count} line|{count} lines", count=report.lines),
        Plural("{count} new request of crawlers|{count} new requests of crawlers", count=report.hits),
        *(each for each in extras if each.values["count"]),
    ]
    lines: list[str] = [Message("{file}: {counts}.", file=report.file, counts=joined(counts)), *report.warnings]
    if report.unreadable:
        unread = Plural(
            "{count} line could not be read:|{count} lines could not be read, such as:", count=report.unreadable
        )
        lines += [unread, *report.unreadable_examples]
    return lines
