from arpent.audits.causes.leading import leading
from arpent.audits.models.causes import Cause, CauseKind
from arpent.audits.models.crawls import AuditSummary
from arpent.audits.rules.registry import ISSUES
from arpent.ui.cli.summary import show_summary


def said(capsys, issues, *, intended=False):
    causes = [
        Cause(str(at), id, ISSUES[id].severity, id, 2, "/*", (f"/{at}",), None, intended, CauseKind.REST, "")
        for at, id in enumerate(issues)
    ]
    unchecked = dict.fromkeys(ISSUES, "Why.")
    summary = AuditSummary("https://a.test", 9, 0, False, {}, (), True, causes=leading(causes), not_checked=unchecked)
    show_summary(summary, as_json=False)
    return capsys.readouterr().out.splitlines()


def test_with_every_issue_it_fits_a_screen_and_counts_the_rest(capsys):
    lines = said(capsys, ISSUES)
    assert [line.split()[3] for line in lines[3:13]] == list(ISSUES)[:10]
    assert f"{len(ISSUES) - 10} more causes: arpent causes a.test" in lines
    assert len(lines) < 20 and max(map(len, lines)) < 260


def test_one_rule_does_not_crowd_out_the_others(capsys):
    lines = said(capsys, ["broken-link"] * 30 + ["title-missing", "noindex"])
    assert [line.split()[3] for line in lines[3:13]] == ["broken-link"] * 8 + ["title-missing", "noindex"]


def test_what_seems_intended_is_counted_and_not_listed(capsys):
    lines = said(capsys, ["noindex"], intended=True)
    assert lines[2:4] == ["Nothing to fix.", "1 cause that seems intended: arpent causes a.test --all"]
