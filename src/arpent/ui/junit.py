"""Writes the result of an audit's gate as JUnit XML, which CI systems show."""

from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from arpent.audits.actions.gate import gate_findings, gate_rules
from arpent.audits.models.crawls import AuditSummary
from arpent.core.files import replacing
from arpent.core.text import counted, one_line
from arpent.db.workspace import Workspace

_LISTED = 100  # pages for each rule


def write_junit(workspace: Workspace, site: str, summary: AuditSummary, path: Path) -> None:
    """Writes a test for the site having been seen, and one for each rule that can trip the summary's gate."""
    gate = summary.gate
    assert gate
    pages = gate_findings(workspace, site, gate)
    suite = Element("testsuite", name=f"arpent audit {summary.site} --fail-on {gate.fail_on}")
    is_seen = summary.ok or bool(gate.issues)
    seen = SubElement(suite, "testcase", classname=summary.site, name="site-seen")
    if not is_seen:
        SubElement(seen, "failure", message=_text(" ".join(summary.warnings) or "The site was not seen."))
    for rule in gate_rules(gate.fail_on):
        case = SubElement(suite, "testcase", classname=summary.site, name=rule.id)
        if count := gate.issues.get(rule.id):
            failure = SubElement(
                case, "failure", type=rule.severity, message=f"{rule.summary}: {counted(count, 'page')}"
            )
            failure.text = "\n".join([rule.advice, *map(_text, islice(pages(rule.id), _LISTED))])
        elif why := summary.not_checked.get(rule.id) or (not is_seen and "The site was not seen."):
            SubElement(case, "skipped", message=_text(why))
    counts = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
    totals = {name: str(len(suite.findall(path))) for name, path in counts.items()}
    suite.attrib.update(totals)
    (root := Element("testsuites", totals)).append(suite)
    indent(root)
    with replacing(path) as file:
        file.write(tostring(root, "utf-8", xml_declaration=True))


def _text(text: str) -> str:
    """Drops the characters that XML cannot hold."""
    return one_line(text).replace("\ufffe", "").replace("\uffff", "")
