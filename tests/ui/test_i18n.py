import ast
import re
import tomllib
from pathlib import Path

import pytest
from jinja2 import Environment, nodes
from support.source import modules

from arpent import ui as show
from arpent.core.errors import InputError
from arpent.ui.i18n import translator

SHOW = Path(show.__file__).parent
FRENCH = translator("fr")


def calls():
    """The text of each `_("…")`, `_.plural("…", …)` and message in code and templates, and whether it is a plural."""
    for path, found in modules():
        for call in (each for each in found if isinstance(each, ast.Call)):
            match call.func, call.args:
                case ast.Name(id="Message" | "Plural" as kind), [first, *_]:
                    assert isinstance(first, ast.Constant), f"{path}:{call.lineno}: an id must be a literal"
                    yield first.value.partition("|")[0], kind == "Plural"
                case ast.Name(id="_"), [ast.Constant(value=text), *_]:
                    yield text, False
                case ast.Attribute(value=ast.Name(id="_"), attr="plural"), [ast.Constant(value=text), *_]:
                    yield text, True
    for path in SHOW.rglob("*.html"):
        for call in Environment().parse(path.read_text("utf-8")).find_all(nodes.Call):
            is_plural = isinstance(call.node, nodes.Getattr) and call.node.attr == "plural"
            name = getattr(call.node.node if is_plural else call.node, "name", None)
            if name == "_" and isinstance(call.args[0], nodes.Const):
                yield call.args[0].value, is_plural


def test_every_string_in_use_has_its_french():
    missing = {text for text, plural in calls() if not isinstance(FRENCH.catalogue.get(text), list if plural else str)}
    assert missing == set()


def test_a_translation_has_the_placeholders_of_its_english():
    for english, french in FRENCH.catalogue.items():
        for form in [french] if isinstance(french, str) else french:
            assert set(re.findall(r"{\w+}", form)) | {"{count}"} == set(re.findall(r"{\w+}", english)) | {"{count}"}


def test_two_areas_never_translate_one_string_differently():
    for path in (SHOW / "i18n" / "fr").glob("*.toml"):
        entries = tomllib.loads(path.read_text("utf-8"))
        assert {text for text, french in entries.items() if FRENCH.catalogue[text] != french} == set(), path.name


def test_numbers_dates_and_plurals_follow_the_language():
    english = translator("en")
    assert [english.plural("{count} page", "{count} pages", n) for n in (0, 1, 1200)] == [
        "0 pages",
        "1 page",
        "1,200 pages",
    ]
    assert [FRENCH.plural("{count} page", "{count} pages", n) for n in (0, 1200)] == ["0 page", "1\u202f200 pages"]
    assert (english.number(4.26, 1), FRENCH.number(4.26, 1), FRENCH.percent(0.5)) == ("4.3", "4,3", "50\xa0%")
    assert english.date("2026-03-01T23:30:00.000Z") == "March 1, 2026"
    assert translator("FR_ca").date_and_time("2026-03-01T23:30:00.000Z") == "1 mars 2026, 23:30 UTC"


def test_a_share_is_rounded_to_the_nearest_but_never_to_none_or_all():
    shares = [(2, 68), (0, 68), (68, 68), (999, 1000), (1, 150), (1, 1000), (0, 0)]
    assert [translator("en").percent(*each) for each in shares] == ["3%", "0%", "100%", "99%", "1%", "<\xa01%", "0%"]


def test_an_unknown_language_is_refused():
    with pytest.raises(InputError, match="Choose en or fr"):
        translator("../de")
