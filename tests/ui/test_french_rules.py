import pytest

from arpent.audits.rules.registry import ISSUES
from arpent.ui.i18n import translator

FRENCH = translator("fr")


def test_every_rule_has_its_french_name_and_advice():
    assert [id for id, issue in ISSUES.items() if not {issue.summary, issue.advice} <= FRENCH.catalogue.keys()] == []


@pytest.mark.parametrize(
    ("english", "french"),
    [
        ("HTTP 404; linked from /a and 1,200 other pages", "HTTP 404 ; liée depuis /a et 1 200 autres pages"),
        ("/a (en) redirects, /b (fr) fails (404) and more", "/a (en) redirige, /b (fr) est en erreur (404), etc."),
        ("The target of “tea, and more”, “mug” is noindex", "La cible de “tea, and more”, “mug” est en noindex"),
        ("The target of “tea” “pot”, “mug”", "La cible de “tea” “pot”, “mug”"),
        ("It reads: Gone {count}; linked from /a", "On y lit : Gone {count}; linked from /a"),
        ('<meta name="robots" content="noindex, follow">', '<meta name="robots" content="noindex, follow">'),
    ],
)
def test_evidence_is_translated_around_what_it_quotes(english, french):
    assert FRENCH.evidence(english).split() == french.split()
    assert translator("en").evidence(english) == english
