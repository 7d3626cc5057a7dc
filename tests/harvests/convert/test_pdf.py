import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.pdfs import SCAN, book, pdf, put, sentences, sheet

from arpent.harvests.convert.pdf.chapters import read_pdf
from arpent.harvests.models.findings import Cause

URL = "https://acme.test/pump.pdf"
ROWS = [("Option", "Default", "Meaning"), ("rate", "5", "Litres a minute"), ("log", "", "A file | or none")]
GUIDE = pdf(
    [
        put("Pump guide", 740, font="bold", size=20)
        + put("The pump moves water from the well to the tank, for as long as its con-", 710)
        + put("troller holds the float switch down, which may be for hours.", 698)
        + put("Then call", 674)
        + put("pump_stop()", 674, 118, "code")
        + put("Example", 640, font="bold", size=14)
        + put("def run():", 620, font="code")
        + put("start(rate=5)", 608, 96, "code")
        + put("return 1", 584, 96, "code")
        + put("Options", 550, font="bold", size=14)
        + "".join(
            put(cell, 530 - 14 * n, x)
            for n, row in enumerate(ROWS)
            for cell, x in zip(row, (72, 150, 230), strict=True)
        )
        + put("- Keep it dry", 470)
        + put("# is no heading, and <b> is no tag", 440)
        + put("max", 410)
        + "91.5 410 3 0.4 re f\n"  # as TeX draws an underscore
        + put("rate is the limit", 410, 95)
    ]
)


def test_a_short_file_is_one_page_with_its_headings_code_and_table():
    ((page, first),) = read_pdf(URL, GUIDE).chapters
    assert (page.url, page.title, page.code_blocks, first) == (URL, "Pump guide", 1, 1)
    assert page.markdown.split("\n\n") == [
        "# Pump guide",
        "The pump moves water from the well to the tank, for as long as its controller holds the float switch down, "
        "which may be for hours.",
        "Then call `pump_stop()`",
        "## Example",
        "```\ndef run():\n    start(rate=5)",
        "    return 1\n```",
        "## Options",
        "| Option | Default | Meaning |\n| --- | --- | --- |\n| rate | 5 | Litres a minute |\n"
        "| log |  | A file \\| or none |",
        "- Keep it dry",
        "\\# is no heading, and \\<b> is no tag",
        "max_rate is the limit\n",
    ]


def test_a_long_file_gives_its_chapters_without_their_running_head():
    chapters = read_pdf(URL, book("Valves", "Seals")).chapters
    assert [(page.url, page.title, first) for page, first in chapters] == [
        (f"{URL}#valves", "1 Valves", 1),
        (f"{URL}#seals", "2 Seals", 8),
    ]
    for (page, _), name in zip(chapters, ("Valves", "Seals"), strict=True):
        assert "Pump manual" not in page.markdown
        assert all(line in page.markdown for part in "klmnopq" for line in sentences(f"{name} part {part}"))


@pytest.mark.parametrize(
    ("data", "fault"),
    [
        (pdf([SCAN, SCAN + put("3", 30)]), Cause.SCANNED),
        (pdf([sheet(sentences("valve"))], locked=True), Cause.ENCRYPTED),
        (GUIDE[:120], Cause.DAMAGED),
        (b"", Cause.DAMAGED),
        (pdf([""] * 2001), Cause.TOO_LARGE),
    ],
    ids=lambda value: value if isinstance(value, Cause) else "",
)
def test_a_file_that_cannot_be_read_says_why(data, fault):
    read = read_pdf(URL, data)
    assert (read.fault, read.chapters) == (fault, ())


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, len(GUIDE) - 1), st.sampled_from(b"0 9-(/e\xff")), max_size=12))
def test_a_damaged_file_gives_pages_or_a_cause(changes):
    data = bytearray(GUIDE)
    for place, byte in changes:
        data[place] = byte
    read = read_pdf(URL, bytes(data))
    assert bool(read.chapters) != bool(read.fault)
    assert all(page.markdown.encode() for page, _ in read.chapters)
