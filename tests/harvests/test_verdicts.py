from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arpent.harvests.locate.marketing import is_marketing
from arpent.harvests.models.findings import Cause, Findings, Obstacle, PageCounts
from arpent.harvests.models.products import Verdict
from arpent.harvests.run.verdicts import conclude, grade, status_of

obstacles = st.lists(st.builds(Obstacle, st.sampled_from(Cause), st.just("https://acme.test/")), max_size=3)


def tally(saved, missed=(), gone=0):
    counts = PageCounts(saved, saved, saved + len(missed) + gone, gone, saved)
    for obstacle in missed:
        counts.miss(obstacle)
    return counts


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from([0, 0, 4, 5, 40]), obstacles, obstacles, obstacles, st.booleans(), st.sampled_from([None, 9.0]))
def test_a_verdict_claims_no_more_than_was_seen(saved, missed, closed, doubts, capped, out_of_time):
    findings = Findings(tally(saved, missed), closed_roots=closed, doubts=doubts, out_of_time=out_of_time)
    findings = replace(findings, capped=capped and saved > 0)
    conclusion, (quality, faults) = conclude(findings, 5), grade(findings, 5)
    verdict = conclusion.verdict
    assert conclusion.reason
    assert (verdict == Verdict.TRULY_EMPTY) == (not (saved or missed or closed or doubts or out_of_time))
    assert (status_of(verdict) == "dead-confirmed") == (verdict == Verdict.TRULY_EMPTY)
    assert (verdict in (Verdict.OK, Verdict.PARTIAL)) == (saved > 0)
    if verdict == Verdict.OK:
        assert saved >= max(5, 9 * len(missed))
        assert not (capped or out_of_time)
    assert 0 <= quality <= 100
    assert (quality == 100) == (not faults)


@pytest.mark.parametrize(
    ("saved", "failing", "gone", "verdict"),
    [(5, 0, 0, "ok"), (4, 0, 0, "partial"), (90, 10, 0, "ok"), (89, 11, 0, "partial"), (10, 0, 90, "ok")],
)
def test_ok_takes_five_pages_and_nine_tenths_of_those_that_exist(saved, failing, gone, verdict):
    missed = [Obstacle(Cause.SERVER_ERROR, "https://acme.test/")] * failing
    assert conclude(Findings(tally(saved, missed, gone)), 5).verdict == verdict


@pytest.mark.parametrize(
    ("text", "sells"),
    [
        ("Leading brands trust us to unlock growth. Book a demo with sales.", True),
        ("Des milliers d'entreprises nous font confiance. Découvrez nos tarifs.", True),
        ("To email customers, click Sales, select the customers, and enter the revenue of their companies.", False),
        ("Glossary", False),
    ],
)
def test_a_pitch_is_told_from_a_manual_about_selling(text, sells):
    assert is_marketing(text) == sells
