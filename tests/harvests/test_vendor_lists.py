import pytest
from table_files import workbook

from arpent.core.errors import InputError
from arpent.harvests.actions.resolve import pasted_vendors
from arpent.harvests.vendor.lists import read_vendors


@pytest.mark.parametrize("header", ["", "Vendor\n", "Our suppliers\n\nÉditeur\n"])
def test_a_list_keeps_its_commas(header):
    data = f'{header}Acme, Inc.\n"Bolt, Ltd"\n\nacme, inc.\n'.encode()
    assert read_vendors(data, "f") == [("Acme, Inc.", None), ("Bolt, Ltd", None)]


def test_a_name_that_is_also_a_header_stays_in_a_list():
    assert [name for name, _ in read_vendors(b"Acme\nProduct\nBolt\n", "f")] == ["Acme", "Product", "Bolt"]


def test_a_table_with_domains():
    data = "N°;Société;Site web\n1;Acme, Inc.;https://acme.example/\n2;Bolt;n/a\n3;;cog.example\n4;;\n".encode("cp1252")
    assert read_vendors(data, "f") == [
        ("Acme, Inc.", "https://acme.example/"),
        ("Bolt", None),
        ("cog.example", "cog.example"),
    ]


def test_a_workbook_leaves_its_notes_out():
    data = workbook({"Notes": [["Ask finance"]], "List": [["Company", "Owner"], [37, "IT"]]})
    assert read_vendors(data, "f") == [("37", None)]


def test_unknown_headers_are_named_with_those_wanted():
    with pytest.raises(InputError, match=r'found: "Who", "Cost"\. Wanted: a name column \("Name"'):
        read_vendors(b"Who,Cost\nAcme,3\n", "f")


def test_a_header_alone_is_refused():
    with pytest.raises(InputError, match="names no vendor"):
        read_vendors(b"Name,Domain\n", "f")


def test_a_pasted_name_loses_its_dressing():
    pasted = "# To do\n- Acme\n2. **Globex**\n<b>AT&amp;T</b>\n\x1b[32mInitech\x1b[0m\n37signals\nR&copy\n"
    names = [name for name, _ in read_vendors(pasted.encode(), "vendors.txt")]
    assert names == ["Acme", "Globex", "AT&T", "Initech", "37signals", "R&copy"]


@pytest.mark.parametrize("separator", [",", ";", "\t", ", "])
def test_names_and_domains_need_no_header(separator):
    rows = "Acme|acme.example\nGlobex|https://globex.example/\nInitech\n".replace("|", separator)
    assert read_vendors(rows.encode(), "vendors.csv") == [
        ("Acme", "acme.example"),
        ("Globex", "https://globex.example/"),
        ("Initech", None),
    ]


@pytest.mark.parametrize("first", ["- big.com", "big.com"])
def test_a_pasted_list_may_mix_names_domains_and_pairs(first):
    pasted = f"# my list, to do\n{first}\n1. Umbrella\n\nHooli, hooli.com\npypi:flask\n"
    assert pasted_vendors(pasted) == [
        ("big.com", None),
        ("Umbrella", None),
        ("Hooli", "hooli.com"),
        ("pypi:flask", None),
    ]
