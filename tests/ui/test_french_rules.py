import pytest

from arpent.audits.context.page_index import PageIndex, some_pages
from arpent.audits.rules.registry import ISSUES
from arpent.audits.rules.rule import listed, shared_with
from arpent.core.messages import from_stored, sentences, to_stored
from arpent.sites.facts import Facts
from arpent.ui.i18n import translator

FRENCH = translator("fr")


def test_every_rule_has_its_french_name_and_advice():
    assert [id for id, issue in ISSUES.items() if not {issue.summary, issue.advice} <= FRENCH.catalogue.keys()] == []


def index_of(*statuses):
    index = PageIndex()
    for status in statuses:
        url = f"https://a.test/{status}"
        index.add(Facts(url, url + "/" * (status == 301), status))
    return index


FAULTS = [sentences(f"/{code}", index_of(301, 404).fault(f"https://a.test/{code}")) for code in (301, 404)]


@pytest.mark.parametrize(
    ("evidence", "english", "french"),
    [
        (
            shared_with(some_pages(1201, "/a")),
            "Shared with /a and 1,200 other pages",
            "En commun avec /a et 1 200 autres pages",
        ),
        (
            listed([*FAULTS, "/c", "/d", "/e", "/f"]),
            "/301 redirects, /404 fails (404), /c, /d, /e, /f",
            "/301 redirige, /404 est en erreur (404), /c, /d, /e, /f",
        ),
        (
            shared_with("{count}; linked from /a"),
            "Shared with {count}; linked from /a",
            "En commun avec {count}; linked from /a",
        ),
        ("Stored in English, and more", "Stored in English, and more", "Stored in English, and more"),
    ],
)
def test_evidence_is_translated_around_what_it_quotes(evidence, english, french):
    stored = from_stored(to_stored(evidence))
    assert FRENCH.message(stored).split() == french.split()
    assert translator("en").message(stored) == stored == english
