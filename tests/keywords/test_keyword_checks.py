"""Files that are no keywords, result boxes, compared periods, and columns that are not read."""

import textwrap
from pathlib import Path

import pytest
from table_files import workbook, zipped

from arpent.core.errors import InputError
from arpent.keywords.imports import files as keyword_files
from arpent.keywords.models.keywords import Keyword, Ranking

SITE = "https://shop.example/"
A, B = f"{SITE}a", f"{SITE}b"
UNRANKED = Ranking(None, unranked=True)
HIT = '192.0.2.7 - - [03/Mar/2026:10:00:01 +0000] "GET /tea HTTP/1.1" 200 512 "-" "Mozilla/5.0 (X11; Linux x86_64)"\n'


def read(data):
    return keyword_files.read_keywords(data.encode() if isinstance(data, str) else data, "file", SITE)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (HIT, "a log"),
        ("Mar  3 10:00:01 web sshd[77]: Session opened\nMar  3 10:00:09 web cron[9]: Job done\n", "a log"),
        ("INFO: started\nERROR: the disk is full\nretrying\n", "a log"),
        ("INFO started\nINFO worker ready\nWARN slow disk\n", "a log"),
        ('ts=1 level=info msg="started"\n[info] ready\n1700000000.123 200 TCP_MISS/200\n', "a log"),
        ("Start-Date: 2026-03-01  14:36:25\nCommandline: apt upgrade\nUpgrade: tea cups\n" * 3, "a log"),
        ("timestamp,level,query\n2026-03-01T10:00:01Z,INFO,SELECT 1\n", "a log"),
        ("time,ip,method,url,query\n10:00,192.0.2.7,GET,/tea,page=2\n", "a log"),
        ("import os\nimport sys\n\ndef main():\n    size = os.stat(sys.argv[1])\n    return size\n", "source code"),
        ("function add(a, b) {\n  return a + b;\n}\n", "source code"),
        ("def save(\n    site, url, keyword, page\n):\n    row = find(url)\n    row.key = keyword\n", "source code"),
        ("User-agent: *\nDisallow: /cart\n", "source code"),
        ("<div>\n<p>Green tea</p>\n</div>\n", "source code"),
        ('{"keywords": ["tea"]}', "JSON"),
        (f"{A}\nwww.shop.example/b\n/c\nshop.example/d\ntea\n", "a list of addresses"),
        ("ann@shop.example\nbob@shop.example\n", "a list of addresses"),
        ("Dear Ann,\nThe tea came on Monday and we have been drinking it ever since.\nThank you.\n", "prose"),
        (
            textwrap.fill(
                "The leaves are picked in spring and dried in the shade of the barn, then rolled by hand. " * 4
            ),
            "prose",
        ),
        ("緑茶は日本で最もよく飲まれているお茶です。毎朝、家族と一緒に飲みます。\n", "prose"),
    ],
)
def test_a_file_that_is_no_list_is_refused(text, kind):
    with pytest.raises(InputError, match=f"file is {kind}"):
        read(text)


def test_no_source_file_of_the_readers_passes_for_a_list():
    for path in Path(keyword_files.__file__).parent.glob("*.py"):
        with pytest.raises(InputError):
            read(path.read_bytes())


@pytest.mark.parametrize(
    "lines",
    [
        ["import duty", "return policy", "class action", "end table", "break room"],
        ["print()", "array.map()", "len(list)", "node.js", "c++", "c#", ".net core", "tcp/ip", "python == vs is"],
        ["amazon.com", "booking.com", "asp.net"],
        ["ERROR 404", "error: cannot find module", "TypeError: x is not a function", "INFO trafic"],
        ["What is the best way to brew green tea in a cast iron teapot at home?", "Is St. John's wort a tea or not?"],
        ["how long should i steep loose leaf green tea for the best taste"] * 2,
        ["cách pha trà xanh ngon tại nhà cho người mới bắt đầu", "trà sữa"],
        ["緑茶 入れ方", "绿茶的功效", "녹차 효능", "ชาเขียว", "شاي أخضر", "зелёный чай", "हरी चाय", "תה ירוק"],
        ["john 3:16", "11:11 meaning", "16:9 screen", "24/7 plumber", "9780141036144", "Yahoo!", "Acme Inc."],
        ["I have an iron teapot. How do I keep it from rusting?", "Tea keeps me awake. What can I drink at night?"],
        ["#tea", "#greentea", "@teashop"],
        ["tea (green)", "matcha (1 kg, organic)", "e = mc2", "site:shop.example", "oolong"],
    ],
)
def test_a_real_list_is_never_refused(lines):
    assert [keyword.text for keyword in read("\n".join(lines)).keywords] == list(dict.fromkeys(lines))


def test_a_header_vouches_for_odd_keywords_and_a_log_in_a_zip_is_left_out():
    assert len(read("Keyword\nx = 1\ny = 2\n").keywords) == 2
    found = read(zipped({"access.log": HIT, "list.txt": "tea\n"}))
    assert list(found.keywords) == [Keyword("tea")] and "it is a log" in found.notes[-1]


@pytest.mark.parametrize("column", ["Position Type", "Current position kind"])
def test_only_organic_rows_rank(column):
    rows = [
        ["Keyword", "Position", "Search Volume", "URL", column],
        ["tea", 1, 90, B, "People also ask"],
        ["tea", 14, 90, A, "Organic"],
        ["tea", 1, 90, A, "Image pack"],
        ["cups", 1, 50, B, "AI overview"],
        ["pots", 3, 20, B, ""],
        ["pots", 5, 20, A, " ORGANIC"],
    ]
    assert list(read(workbook({"Positions": rows})).keywords) == [
        Keyword("tea", 90, (Ranking(A, position=14),)),
        Keyword("cups", 50, (UNRANKED,)),
        Keyword("pots", 20, (Ranking(B, position=3), Ranking(A, position=5))),
    ]


@pytest.mark.parametrize("cell", ["0", "Lost", "not in top 100", ">100", "non classé"])
def test_a_page_that_is_said_not_to_rank_is_no_pair(cell):
    assert list(read(f"Keyword,Position,URL\ntea,{cell},{A}\n").keywords) == [Keyword("tea", rankings=(UNRANKED,))]


def test_an_unreadable_position_and_a_row_with_clicks_clear_nothing():
    found = read("Keyword,Position,Clicks\ntea,soon,\ncups,,4\n")
    assert list(found.keywords) == [Keyword("tea"), Keyword("cups", rankings=(Ranking(None, clicks=4),))]


@pytest.mark.parametrize("latest_first", [True, False])
@pytest.mark.parametrize(
    ("heading", "latest", "earlier", "period"),
    [
        ("{period} {figure}", "Last 3 months", "Previous 3 months", "Last 3 months"),
        ("{period} {figure}", "Last 28 days", "Same period last year", "Last 28 days"),
        ("{figure} ({period})", "Last 7 days", "Previous 7 days", "Last 7 days"),
        ("{period} {french}", "3 derniers mois", "3 mois précédents", "3 derniers mois"),
        ("{period} {figure}", "1/1/26 - 3/31/26", "10/1/25 - 12/31/25", "2026-01-01/2026-03-31"),
        ("{period} {figure}", "01/02/2026 - 28/02/2026", "01/01/2026 - 31/01/2026", "2026-02-01/2026-02-28"),
        ("{period} {figure}", "3/1/26 - 3/7/26", "2/1/26 - 2/7/26", "2026-03-01/2026-03-07"),
        ("{period} {french}", "01/03/2026 - 07/03/2026", "08/02/2026 - 12/02/2026", "2026-03-01/2026-03-07"),
        ("{period} {figure}", "Apr 1, 2026 - Apr 30, 2026", "Mar 1, 2026 - Mar 31, 2026", "2026-04-01/2026-04-30"),
        ("{french} {period}", "1 août 2026 – 9 août 2026", "1 juil. 2026 – 9 juil. 2026", "2026-08-01/2026-08-09"),
        ("{figure} {period}", "2026-03-08", "2026-03-01", "2026-03-08/2026-03-08"),
    ],
)
def test_a_comparison_gives_its_latest_period(heading, latest, earlier, period, latest_first):
    figures = {("Clicks", "Clics"): (30, 20), ("Impressions",) * 2: (600, 500), ("CTR",) * 2: ("5%", "4%")}
    figures["Position", "Position"] = (3.5, 6)
    step = 1 if latest_first else -1
    names = [
        '"' + heading.format(period=each, figure=figure, french=french) + '"'
        for figure, french in figures
        for each in (latest, earlier)[::step]
    ]
    values = [str(value) for pair in figures.values() for value in pair[::step]]
    files = {
        first: f"{first},{','.join(names)}\n{cell},{','.join(values)}\n"
        for first, cell in (("Top queries", "tea"), ("Top pages", A))
    }
    found = read(zipped(files))
    assert list(found.keywords) == [Keyword("tea", rankings=(Ranking(None, "", 30, 600, 3.5),))]
    assert (found.page_clicks, found.period.text, found.unread_columns) == ({A: 30}, period, ())


def test_periods_whose_order_is_unclear_are_refused():
    with pytest.raises(InputError, match="day first or month first"):
        read("Top queries,3/1/26 - 3/1/26 Clicks,2/8/26 - 2/8/26 Clicks\ntea,1,2\n")


def test_the_period_comes_from_a_column_of_dates_or_from_the_filters():
    assert read("Date,Query,Clicks\n2026-03-09,tea,1\n2026-03-02,tea,1\n").period.text == "2026-03-02/2026-03-09"
    assert read("Date,Query,Clicks\n03/02/2026,tea,1\n").period is None
    files = {
        "Filters.csv": "Filter,Value\nSearch type,Web\nDate,Last 28 days\n",
        "Queries.csv": "Query,Clicks\ntea,1\n",
    }
    assert read(zipped(files)).period.text == "Last 28 days"


@pytest.mark.parametrize(
    ("text", "unread"),
    [
        ("Keyword,Visits,Intent,Klicks\ntea,5,buy,3\n", ("Klicks", "Visits")),
        ("Keyword,Previous 3 months Clicks\ntea,5\n", ("Previous 3 months Clicks",)),
        ("Keyword,Clicks,Clicks on mobile\ntea,5,\n", ("Clicks on mobile",)),
        ("#,Top queries,Clicks,CTR,Position,Previous position,Position change\n1,tea,5,2%,3,4,1\n", ()),
    ],
)
def test_figures_that_are_not_read_are_named(text, unread):
    assert read(text).unread_columns == unread
