from arpent.audits.models.crawls import AuditSummary
from arpent.audits.rules.registry import ISSUES
from arpent.ui.cli.summary import show_summary


def said(capsys, issues, indexable=100):
    summary = AuditSummary("https://a.test", 200, 0, False, issues, 0, 0, (), ok=True, indexable=indexable)
    show_summary(summary, as_json=False)
    before, _, first = capsys.readouterr().out.partition("Fix first\n")
    return before.splitlines(), [line.split()[-1] for line in first.splitlines()]


def test_with_every_issue_it_fits_a_screen_and_hides_no_error(capsys):
    before, first = said(capsys, dict.fromkeys(ISSUES, 2))
    assert first == [id for id, issue in ISSUES.items() if issue.severity == "error"]
    assert len(before) + len(first) < 20 and max(map(len, before)) < 240


def test_noindex_comes_first_only_when_little_is_left_to_index(capsys):
    issues = {"noindex": 100, "title-duplicate": 2, "title-long": 9}
    assert said(capsys, issues)[1] == ["title-duplicate", "noindex", "title-long"]
    assert said(capsys, issues, indexable=3)[1] == ["noindex", "title-duplicate", "title-long"]
