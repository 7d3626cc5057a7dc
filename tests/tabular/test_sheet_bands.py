import random
import re
from datetime import date

import pytest
from table_files import unzipped, workbook, zipped

from arpent.core.errors import InputError
from arpent.tabular import sheet_bands, workbooks
from arpent.tabular.headers import find_header, records
from arpent.tabular.tables import read_tables

COLUMNS = {"word": ["Word"], "count": ["Count"]}
SHEET, RELATIONS = "xl/worksheets/sheet2.xml", "xl/_rels/workbook.xml.rels"
ROWS = [["Word", "Count"], *([f"thé </row> {number}", number] for number in range(400))]
WANTED = [{"word": word, "count": str(count)} for word, count in ROWS[1:]]


@pytest.fixture
def loaded(monkeypatch):
    """Makes bands of a few dozen rows, and gathers the height of each that is loaded."""
    heights, corner = [], workbooks._corner
    monkeypatch.setattr(sheet_bands, "BAND_BYTES", 4000)
    monkeypatch.setattr(workbooks, "_corner", lambda sheet: heights.append(sheet.height) or corner(sheet))
    return heights


def read(data):
    tables = list(read_tables(data, "file", []))
    return [row for table in tables if (header := find_header(table, COLUMNS)) for row in records(table, header)]


def edited(part, pattern, replacement, rows=ROWS):
    parts = unzipped(workbook({"Notes": [["to do"]], "R&D": rows}))
    return zipped({**parts, part: re.sub(pattern, replacement, parts[part])})


@pytest.mark.parametrize("seed", range(20))
def test_bands_give_what_the_whole_sheet_gives(seed, request):
    chance = random.Random(seed)
    kinds = [[], [None, "word", 1.5], [None, None, 7], ["note", "w", True, None, "far"], [None, date(2025, 3, 1)]]
    rows = [["A title"], [], [None, "Word", "Count"]]
    for _ in range(12):
        rows += [chance.choice(kinds)] * chance.choice((1, 3, 120)) + [[None, "Word", "Count"], [None, "next", 2]]
    data = workbook({"One": rows, "Two": ROWS}, at=(chance.randrange(3), chance.randrange(3)))
    whole = read(data)
    heights = request.getfixturevalue("loaded")
    assert read(data) == whole
    assert max(heights) < len(ROWS)


@pytest.mark.parametrize(
    ("part", "pattern", "replacement"),
    [
        (SHEET, rb' r="\w+"', b""),
        (SHEET, rb"<(/?)(\w+)|xmlns=", lambda tag: b"<%sx:%s" % tag.groups() if tag[2] else b"xmlns:x="),
        (SHEET, rb"(<row|</row>)", rb"\n  \1"),
        (RELATIONS, rb'"worksheets/', b'"/xl/worksheets/'),
    ],
    ids=["unnumbered", "prefixed", "indented", "absolute"],
)
def test_other_programs_ways_of_writing_a_sheet(loaded, part, pattern, replacement):
    assert read(edited(part, pattern, replacement)) == list(enumerate(WANTED, 2))
    assert max(loaded) < 200


def test_a_list_keeps_items_that_move_to_another_column(loaded):
    (table,) = read_tables(workbook({"List": [["tea"]] * 300 + [[None, "cake"]] * 300}), "file", [])
    assert [item for _, (item,) in table.items()] == ["tea"] * 300 + ["cake"] * 300
    assert table.size == 599


def test_damage_in_a_late_band_is_refused(loaded):
    with pytest.raises(InputError, match="damaged"):
        read(edited(SHEET, rb'(?s)<c r="B390".*', b"<c"))


def test_unnumbered_rows_count_towards_the_limit(loaded, monkeypatch):
    monkeypatch.setattr(workbooks, "IMPORT_ROWS", 300)
    with pytest.raises(InputError, match="more than the limit"):
        read(edited(SHEET, rb' r="\w+"', b""))


def test_a_large_workbook_in_an_unknown_encoding_is_refused(loaded):
    with pytest.raises(InputError, match=r"damaged.*unknown encoding"):
        read(edited(RELATIONS, rb'encoding="[^"]*"', b'encoding="klingon"'))
