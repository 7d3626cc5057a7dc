import pytest
from table_files import workbook, zipped

from arpent.core.errors import InputError
from arpent.keywords.imports.files import NO_PAIRS, read_content, read_keywords, read_search_rows
from arpent.keywords.models.keywords import Keyword, Ranking, SearchRow

SITE = "https://shop.example/"
A, B = f"{SITE}a", f"{SITE}b"
UNRANKED = Ranking(None, unranked=True)


def read(data, encoding="utf-8"):
    return read_keywords(data.encode(encoding) if isinstance(data, str) else data, "file", SITE)


def keywords(data, encoding="utf-8"):
    return list(read(data, encoding).keywords)


@pytest.mark.parametrize(
    "lines",
    [
        ["Thé vert", "lyon, plombier", "007", "1,250", "=1+1", '27" screen', '"exact" match', "[tea]", "total"],
        ["paris, texas", "lyon, france"],
        ["bouteille 1,5 l", "perceuse 2,2 kw"],
        ["seo", "keyword", "query", "page"],
        ["keyword, research", "tea"],
        ['"open', "tea", '"open too', *"abcdef", 'screen 27"'],
    ],
)
def test_a_plain_list_stays_as_typed(lines):
    assert keywords("\n".join(lines)) == [Keyword(line) for line in lines]


def test_nul_padding_after_a_text_is_dropped():
    assert keywords("Keyword,Volume\ntea\0\0\0,5\ncoffee\0,7\n") == [Keyword("tea", 5), Keyword("coffee", 7)]


def test_one_column_with_comments_a_fence_and_a_line_break():
    text = '```csv\n# Exported today\nKeyword\n"green\ntea"\n"cups, red"\n```\n'
    assert keywords(text) == [Keyword("green tea"), Keyword("cups, red")]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("text", ["où n°1", "où 3,5 l\n«prix» à\n€5\n€5 Société", "crème 25°C\n™"])
def test_short_lists_full_of_symbols(text, encoding):
    assert keywords(text, encoding) == [Keyword(line) for line in text.splitlines()]


def test_case_and_spacing_make_no_new_keyword():
    assert keywords("Mot-clé\nThé  vert\n the\u0301\u00a0VERT\nthe vert\n") == [
        Keyword("Thé vert"),
        Keyword("the vert"),
    ]


@pytest.mark.parametrize("as_workbook", [False, True])
@pytest.mark.parametrize(
    ("queries", "pages", "clicks"),
    [("Top queries", "Top pages", "Clicks"), ("Requêtes les plus fréquentes", "Pages les plus populaires", "Clics")],
)
def test_search_console_export(as_workbook, queries, pages, clicks):
    figures = [clicks, "Impressions", "CTR", "Position"]
    sheets = {
        "1": [["Filter", "Value"], ["Query", "+tea"], ["Date", "Last 3 months"]],
        "2": [["Pays", *figures], ["France", 50, 900, "5.56%", 7.1]],
        "3": [[pages, *figures], [A, 50, 900, "5.56%", 7.1], [f"{A}#faq", 2, 90, "2%", 7]],
        "4": [[queries, *figures], ["thé", 31, 420, "7.38%", 3.25]],
        "5": [["Search Appearance", *figures]],
    }
    files = {name: "\n".join(",".join(map(str, row)) for row in rows) for name, rows in sheets.items()}
    result = read(workbook(sheets) if as_workbook else zipped(files))
    assert list(result.keywords) == [Keyword("thé", rankings=(Ranking(None, "", 31, 420, 3.25),))]
    assert result.page_clicks == {A: 52}
    assert NO_PAIRS in result.notes
    assert sum(note.startswith("Left out") for note in result.notes) == 3


def test_looker_dates_are_summed_and_fragments_add_only_clicks():
    result = read(
        "Date,Query,Landing Page,Impressions,Url Clicks,URL CTR,Average Position\n"
        f'1 Mar,tea,{A},100,5,0.05,2\n2 Mar,Tea,"{A}?utm_source=x&amp;utm_medium=y\n",300,1,0,6\n'
        f"2 Mar,tea,{A}#faq,300,2,0,40\n,Grand total,,700,8,0,3\n"
    )
    assert list(result.keywords) == [Keyword("tea", rankings=(Ranking(A, "", 8, 400, 5.0),))]
    assert (result.rows, result.pairs, result.skipped) == (3, 3, {"a total": 1})
    assert NO_PAIRS not in result.notes


def test_bigquery():
    result = read(
        "query,url,country,clicks,impressions,sum_position\n"
        f"tea,{A},fra,1,10,0\ntea,{A},fra,1,10,40\ntea,{A},bel,0,4,2\n,{A},fra,9,90,9\n"
    )
    assert next(iter(result.keywords)).rankings == (Ranking(A, "fra", 2, 20, 3.0), Ranking(A, "bel", 0, 4, 1.5))
    assert sum(result.skipped.values()) == 1


def test_ahrefs():
    rows = [
        ["Keyword", "Global volume", "Volume", "Previous position", "Current position", "Previous URL", "Current URL"],
        ["idée", "9000", "1300", "9", "4", B, A],
        ["lost", "90", "0-10", "9", "", B, ""],
    ]
    text = "".join("\t".join(f'"{cell}"' for cell in row) + "\n" for row in rows)
    assert keywords(text, "utf-16") == [
        Keyword("idée", 1300, (Ranking(A, position=4),)),
        Keyword("lost", 0, (UNRANKED,)),
    ]


def test_semrush_volume_is_never_summed():
    rows = [["Keyword", "Position", "Search Volume", "URL"], [404, 7, 90, A], [404, 3, 90, A], [404, 12, 90, B]]
    assert keywords(workbook({"S": rows})) == [Keyword("404", 90, (Ranking(A, position=3), Ranking(B, position=12)))]


def test_keyword_planner():
    text = (
        "Keyword Stats\n1 March - 31 March\nKeyword\tCurrency\tAvg. monthly searches\n\tEUR\t990.0\nthé\tEUR\t220.0\n"
    )
    assert keywords(text, "utf-16") == [Keyword("thé", 220)]


def test_a_sheet_of_ones_own():
    text = "Export;;;\r\n;;;\r\nRequête;Page;Volume;Position\r\nidée;/é;1\u00a0250;3,5\r\nthé;à créer;beaucoup;\r\n"
    result = read(text + "café;shop.example/b;;0\r\n", "cp1252")
    assert list(result.keywords) == [
        Keyword("idée", 1250, (Ranking(f"{SITE}%C3%A9", position=3.5),)),
        Keyword("thé", None, (UNRANKED,)),
        Keyword("café", None, (UNRANKED,)),
    ]
    assert '"beaucoup" on line 5' in result.notes[1]
    assert '"à créer" on line 5' in result.notes[2]


def test_a_decomposed_accent_names_the_same_page():
    assert keywords("query,page\ntea,/the\u0301\n") == keywords("query,page\ntea,/thé\n")


def test_total_is_a_keyword_unless_it_is_the_sum():
    assert [keyword.text for keyword in keywords("Keyword,Volume\na,1\nb,2\nTotal,3\n")] == ["a", "b"]
    assert [keyword.text for keyword in keywords("Keyword,Volume\na,1\ntotal,900\n")] == ["a", "total"]


def test_the_same_table_twice_in_a_zip_counts_once():
    table = f"query,page,clicks\ntea,{A},5\n"
    assert keywords(zipped({"a.csv": table, "b.csv": table, "readme.txt": "Hello"})) == keywords(table)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Thing,Amount\ntea,3\n", r'found: "Thing", "Amount"\. Wanted: a keyword column \("Keyword"'),
        ("Chose;Prix\nthé;3,5\n", '"Chose", "Prix"'),
        (f"URL\n{A}\n", 'found: "URL"'),
        (f"{A}\n{B}\n", "a list of addresses"),
        ("Keyword,Volume\n", "holds no keywords"),
        ("tea " * 200, "more than 500 characters"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_published_content():
    data = f"Titre;URL publiée;Mot-clé principal\nx;{A};thé\ny;/b;Thé\nz;;café\n".encode()
    result = read_content(data, "file", SITE)
    assert list(result.keywords) == [Keyword("thé", content_urls=(A, B))]
    assert result.skipped == {"no URL": 1}
    with pytest.raises(InputError, match="and a page column"):
        read_content(b"Keyword\ntea\n", "file", SITE)


def test_rows_of_the_api():
    rows = [SearchRow("tea", A, "fra", 2.0, 10.0, 1.5), SearchRow("tea", f"{A}#x", "fra", 1.0, 10.0, 9.0)]
    assert list(read_search_rows(rows, SITE).keywords) == [Keyword("tea", rankings=(Ranking(A, "fra", 3, 10, 1.5),))]


def test_a_terminals_colours_are_no_part_of_a_keyword():
    found = read_keywords(b"Keyword,Clicks\n\x1b[1;32mgreen tea\x1b[0m,3\n", "ranks.csv", "https://a.test/")
    assert [keyword.text for keyword in found.keywords] == ["green tea"]
