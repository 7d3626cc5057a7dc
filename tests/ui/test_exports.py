import csv
import html
import io
import json
import re

import openpyxl
from rich.cells import cell_len

from arpent.tabular.export.json import json_list
from arpent.tabular.export.tables import Table
from arpent.tabular.export.text import text_lines
from arpent.tabular.export.xlsx import write_xlsx

CONTROL = re.compile("[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def test_a_sites_text_stays_text_in_every_format(arpent, site, tmp_path):
    titles = ['=HYPERLINK("x")', "+1", "-1", "@SUM(A1)", "{=1}", "[red]a[/red]", "https://a.test/", 'a,"b"', "茶"]
    site.update({f"/{n}": f"<title>\x07{html.escape(title)}</title><h1>\x1b[2J\x9b" for n, title in enumerate(titles)})
    site.page("/", list(site))
    arpent("audit", site.url)

    printed = {format: arpent("pages", site.url, "--format", format).out for format in ("table", "csv", "json")}
    for name in ("pages.csv", "pages.xlsx"):
        assert arpent("pages", site.url, "--output", tmp_path / name).code == 0

    assert not CONTROL.search("".join(printed.values())) and all(title in printed["table"] for title in titles)
    assert [row["title"] for row in json.loads(printed["json"])][1:] == titles
    in_csv = [row["title"] for row in csv.DictReader(io.StringIO(printed["csv"]))][1:]
    assert in_csv == [f"'{title}" for title in titles[:4]] + titles[4:]
    assert (tmp_path / "pages.csv").read_bytes() == printed["csv"].encode("utf-8-sig")
    book = openpyxl.load_workbook(tmp_path / "pages.xlsx")
    assert not any(cell.data_type == "f" or cell.hyperlink for sheet in book for row in sheet for cell in row)
    columns = {name: cells for name, *cells in book["Pages"].iter_cols(values_only=True)}
    assert (columns["title"][1:], columns["status"]) == (titles, [200] * 10)
    assert sum(row[2] for row in list(book["Summary"].values)[1:]) == book["Issues"].max_row - 1 > 0
    assert arpent("pages", site.url, "--status", 404, "--json").out == "[]\n"


def test_a_workbook_takes_any_text_and_more_rows_than_a_sheet_does(monkeypatch):
    monkeypatch.setattr("arpent.tabular.export.xlsx.SHEET_ROWS", 200)
    odd = ["a\0b\ud800", "<r><t>x</r>", "x" * 40_000]
    write_xlsx(
        file := io.BytesIO(), [Table("T", ["c"], [[cell] for cell in [*odd, *range(200)]]), Table("E", ["c"], [])]
    )
    book = openpyxl.load_workbook(file)
    assert [(sheet.title, sheet.max_row) for sheet in book] == [("T", 201), ("T 2", 4), ("E", 1)]
    assert [book["T"].cell(row, 1).value.strip() for row in (2, 3, 4)] == ["ab", "<r><t>x</r>", "x" * 32_767]


def test_json_escapes_what_a_terminal_would_obey():
    text = "".join(json_list(["\x1b\x9b\ud800é"]))
    assert json.loads(text.encode()) == ["\x1b\x9b\ud800é"] and not CONTROL.search(text)


def test_a_table_fits_the_screen_and_is_whole_in_a_pipe():
    table = Table("T", ["a", "b", "c"], [["茶" * 60, 1200, "word " * 30]])
    assert max(cell_len(line.rstrip()) for line in text_lines(table, 60)) <= 60
    assert "茶" * 60 in "".join(text_lines(table, None))
