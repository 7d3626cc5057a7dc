import pytest

from arpent.tabular.rows import StoredNumber, read_figure

COUNTS = {
    1250: ["1250", "1 250", "1\u00a0250", "1\u202f250", "1,250", "1.250", "1'250", "1,250.00", "1.250,00", "1,25K"],
    1_250_000: ["1,250,000", "1.250.000", "12,50,000", "1.25M", "1.25E+06"],
    220: ["220.0", "220,00", "220+"],
    1000: ["1K – 10K", "1 k - 10 k", "1 000 à 10 000"],
    0: ["<10", "< 10", "0-10"],
    None: ["", " ", "-", "N/A", "#N/A"],
}


@pytest.mark.parametrize(("cell", "value"), [(cell, value) for value, cells in COUNTS.items() for cell in cells])
def test_counts(cell, value):
    assert read_figure(cell, whole=True) == value


@pytest.mark.parametrize(
    ("cell", "value"), [("3,5", 3.5), ("３．５", 3.5), ("3.125", 3.125), ("3,125", 3.125), (">100", 100)]
)
def test_positions(cell, value):
    assert read_figure(cell, whole=False) == value


def test_a_workbook_number_has_no_thousands_mark():
    assert read_figure(StoredNumber("1.125"), whole=True) == 1.125


@pytest.mark.parametrize("cell", ["many", "-3", "inf", "1e999", "9" * 30, "1.2.3", "15%", ",", "2026-03-01"])
def test_what_is_no_figure(cell):
    with pytest.raises(ValueError):
        read_figure(cell, whole=True)
