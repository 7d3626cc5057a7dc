"""A message is English text to a terminal and to JSON, and keeps its id wherever it goes."""

import json
import pickle
from dataclasses import asdict, dataclass

from arpent.core.errors import InputError
from arpent.core.messages import CommandHint, Flag, Message, Plural, from_stored, joined, sentences, to_stored
from arpent.core.text import one_line
from arpent.ui.i18n import Translator

FRENCH = Translator(
    "fr",
    {
        "Stopped at {pages} of {site}. Raise {option}.": "Arrêt à {pages} de {site}. Relevez {option}.",
        "{count} page": ["{count} page", "{count} pages"],
    },
)


def stopped(site="shop.test", count=1200):
    pages = Plural("{count} page|{count} pages", count=count)
    said = Message("Stopped at {pages} of {site}. Raise {option}.", pages=pages, site=site, option=Flag("max_pages"))
    return sentences(said, CommandHint("See: arpent pages {site}", site=site))


def in_french(message):
    return FRENCH.message(message, {"max_pages": "la limite"})


def test_each_front_end_words_it_in_its_own_way():
    assert stopped() == "Stopped at 1,200 pages of shop.test. Raise --max-pages. See: arpent pages shop.test"
    assert json.loads(json.dumps(stopped(count=1))).startswith("Stopped at 1 page of")
    assert in_french(stopped()) == "Arrêt à 1\u202f200 pages de shop.test. Relevez la limite."
    assert in_french(stopped(count=0)).startswith("Arrêt à 0 page de")


def test_a_value_is_never_taken_for_a_message_or_a_placeholder():
    for site in ("{count} page", "{pages.__class__}", "--max-pages"):
        assert in_french(stopped(site)) == f"Arrêt à 1\u202f200 pages de {site}. Relevez la limite."
    forged = to_stored(stopped())
    assert type(from_stored(to_stored(forged))) is str


def test_it_outlives_a_process_a_copy_and_the_database():
    @dataclass
    class Result:
        warnings: list

    stored = json.loads(json.dumps(to_stored(asdict(Result([stopped(), "Written in plain English."])))))
    again, plain = from_stored(stored)["warnings"]
    for message in (again, pickle.loads(pickle.dumps(stopped()))):
        assert (message, in_french(message)) == (stopped(), in_french(stopped()))
    assert in_french(plain) == "Written in plain English."


def test_cleaning_it_keeps_its_id():
    cleaned = InputError(one_line(stopped("https://ada:sesame@shop.test/\x1b"))).message
    assert in_french(cleaned) == "Arrêt à 1\u202f200 pages de https://***@shop.test/. Relevez la limite."


def test_plain_parts_join_into_plain_text():
    assert type(joined(["/a", "", "/b"])) is str and joined(["/a", "", "/b"]) == "/a, /b"
    assert joined([]) == ""
