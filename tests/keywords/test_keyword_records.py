"""The pool is what the standing imports give, and one that was stored before imports had records opens whole."""

from dataclasses import replace
from itertools import count

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import MetaData, insert
from support.audits import assert_refused

from arpent.core.settings import read_settings
from arpent.core.urls import url_key
from arpent.db.database import Database
from arpent.db.migrate import migrate
from arpent.db.workspace import open_workspace
from arpent.keywords.actions.imports import list_imports, undo_import
from arpent.keywords.actions.keywords import list_keywords, remove_keywords
from arpent.keywords.actions.uploads import upload_keywords
from arpent.keywords.models.results import KeywordFilter
from arpent.keywords.store.pool import locked_pool
from arpent.keywords.store.targets import read_ranking_pages
from arpent.sites.actions import add_site

KEYWORD = st.sampled_from(["tea", "cups", "pots"])
FIGURE = st.sampled_from(["", "0", "3", "40"])
CELLS = {"Page": st.sampled_from(["", "/a", "/b"]), "Country": st.sampled_from(["", "fra", "bel"])}
CELLS |= dict.fromkeys(["Clicks", "Impressions", "Position", "Volume"], FIGURE)


@st.composite
def files(draw):
    columns = {"Keyword": KEYWORD} | {name: cells for name, cells in CELLS.items() if draw(st.booleans())}
    if draw(st.integers(0, 5)) == 0:
        columns = {"Page": st.sampled_from(["/a", "/b"]), "Clicks": st.sampled_from(["1", "90"])}
    rows = draw(st.lists(st.tuples(*columns.values()), min_size=1, max_size=4))
    return "\n".join(",".join(row) for row in [columns, *rows]).encode()


STEPS = st.one_of(
    st.tuples(st.just("import"), files()),
    st.tuples(st.just("undo"), st.integers(0, 5)),
    st.tuples(st.sampled_from(["choose", "remove"]), KEYWORD),
)


def test_imports_and_undos_give_the_pool_of_the_standing_imports():
    names = (f"site{number}.example" for number in count())

    def pool_of(site):
        """The stored keywords, without the numbers of their imports."""
        with locked_pool(workspace.database, site) as pool:
            return {k.key: replace(k, rankings=[r._replace(import_id=0) for r in k.rankings]) for k in pool.keywords()}

    def shown(site, keys):
        rows = [row for row in list_keywords(workspace, site.key, KeywordFilter()) if row.keyword in keys]
        return repr([rows, list(read_ranking_pages(workspace.database, site.id))]).replace(site.key, "")

    @settings(max_examples=20, suppress_health_check=[HealthCheck.too_slow])
    @given(st.lists(files(), min_size=2, max_size=3), st.lists(STEPS, min_size=2, max_size=6))
    def check(first_files, steps):
        site, fresh = add_site(workspace, next(names)), add_site(workspace, next(names))
        history, chosen = [], set()  # of the imports that stand and the removals
        for step, value in [*(("import", file) for file in first_files), *steps]:
            standing = [record.id for record in list_imports(workspace, site.key)]
            if step == "import":
                history.append((upload_keywords(workspace, site.key, value, "file").import_id, value))
            elif step == "undo" and standing:
                undone = undo_import(workspace, site.key, standing[value % len(standing)]).undone.id
                history = [each for each in history if each[0] != undone]
            elif step == "choose" and value in pool_of(site):
                with locked_pool(workspace.database, site) as pool:
                    pool.choose({value: "/chosen"})
                chosen.add(value)
            elif step == "remove" and value in pool_of(site):
                remove_keywords(workspace, site.key, [value])
                history.append((None, value))
                chosen.discard(value)
        for import_id, value in history:
            if import_id:
                upload_keywords(workspace, fresh.key, value, "file")
            elif value in pool_of(fresh):
                remove_keywords(workspace, fresh.key, [value])

        found, expected = pool_of(site), pool_of(fresh)
        assert {key for key, keyword in found.items() if keyword.manual_url} == chosen
        assert found.keys() == expected.keys() | chosen
        for key, keyword in expected.items():
            assert repr(replace(found[key], manual_url=None)).replace(site.key, fresh.key) == repr(keyword)
        assert shown(site, expected) == shown(fresh, expected)

    with open_workspace() as workspace:
        check()


def test_a_pool_with_no_records_becomes_the_first_one(arpent, empty_database, tmp_path):
    def keywords(command, *arguments):
        return arpent("keywords", command, "a.test", *arguments)

    stored = read_settings()
    database, page = Database(stored.home, stored.database_url), "https://a.test/a"
    migrate(database, "0009")
    with database.write() as connection:
        schema = MetaData()
        schema.reflect(connection)

        def add(table, **values):
            connection.execute(insert(schema.tables[table]).values(values))

        if connection.execute(schema.tables["organisations"].select()).first() is None:
            add("organisations", name="default")
        add("sites", organisation_id=1, key="a.test", url="https://a.test/")
        add("pools", site_id=1)
        rankings = [[page, "fra", 12, 300, 4.5], [None, "", 20, 400, 5]]
        facts = {"volume": 90, "rankings": rankings, "content_urls": [page], "manual_url": page}
        add("keywords", site_id=1, key="thé", text="Thé", **facts)
        add("page_clicks", site_id=1, key=url_key("a.test/a"), url=page, clicks=70)
    (tmp_path / "later.csv").write_text("Query,Page,Clicks,Volume\nthé,/b,1,5\n", "utf-8")

    (before,) = keywords("list", "--json").json
    assert [before[name] for name in ("keyword", "clicks", "position", "volume")] == ["Thé", 12, 4.5, 90]
    (record,) = keywords("imports", "--json").json
    assert (record["kind"], record["keywords"], record["rows"]) == ("earlier", 1, 2)
    keywords("import", tmp_path / "later.csv")
    assert keywords("list", "--json").json[0]["clicks"] == 1
    keywords("undo")
    assert keywords("list", "--json").json == [before]
    assert_refused(keywords("undo"), "name it")
    with open_workspace() as workspace, locked_pool(database, add_site(workspace, "a.test")) as pool:
        keyword = pool.find("thé")
        assert (keyword.manual_url, keyword.content_urls, pool.page_clicks()[0]) == (page, (page,), {page: 70})
    database.close()
