from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace

from sqlalchemy import insert, text
from support.audits import assert_refused
from support.harvests import store_harvest

from arpent.core.settings import read_settings
from arpent.db.database import Database
from arpent.db.migrate import migrate
from arpent.db.schema.base import organisations
from arpent.db.schema.docs import documents, harvests, products
from arpent.db.workspace import open_workspace
from arpent.harvests.actions.search import search_docs
from arpent.harvests.models.products import Resolution, Verdict

FILLER = "The program reads its settings when it starts. " * 12
ENGLISH = {
    "queries": "# Queries\n\nRows are read lazily.\n\n## Joins\n\nCall `select_related` to follow a `ForeignKey`.",
    "choosing": "# Choosing\n\nSelect the related rows, then select related tables. A dry spell may run long.",
    "commands": f"# Commands\n\n## Trying\n\n{FILLER}Pass `--dry-run` to change nothing. {FILLER}",
    "retries": "# Retries\n\n## Retrying failed [webhooks](https://x.test/hidden)\n\nEach is sent again five times.",
    "releases/2": "# Version 2\n\n## Retrying failed webhooks\n\nEach is sent again five times.",
    "languages": "# Languages\n\nBindings exist for C++ since 3.12.\n\n## Loops\n\n```sh\n# not a heading\nzigzag\n```",
    "debugging": "# Debugging tips\n\n## Debug output\n\nDebug it with the debug flag.",
    "settings": "# Settings\n\n## `DEBUG`\n\nOff by default.",
    "letters": "# Letters\n\nC is the third. To be, or not to be.",
    "huge": "x" * 7000 + " o'clock back\\slash " + "word " * 9000 + "needle",
}
FOUND = {
    "select_related": ("queries", "Joins"),
    "QuerySet.select_related()": ("queries", "Joins"),
    "foreign keys": ("queries", "Joins"),
    "--dry-run": ("commands", "Trying"),
    "How do I retry a webhook that fails?": ("retries", "Retrying failed webhooks"),
    "DEBUG": ("settings", "DEBUG"),
    "C++": ("languages", "Languages"),
    "3.12": ("languages", "Languages"),
    "zigzag": ("languages", "Loops"),
    "to be": ("letters", "Letters"),
    "needle": ("huge", "Huge"),
    'zigzag\x00 AND NOT ("*^ \udc80': ("languages", "Loops"),
    "comment creer des cles ?": ("cles", "Création d’une clé"),
    "认证": ("auth", "用户认证指南"),
    "パスワードを変更": ("pass", "設定"),
    "비밀번호": ("ko", "안내"),
    "खोज": ("hi", "परिचय"),
}
NOTHING = [
    "",
    " ",
    "\x00",
    "\"'()*:&|!<->\\%_^{}",
    "hidden",
    "证用",
    "unheard" * 2000,
    "'; DROP zzz; --",
    "😀",
    "\u0301",
]


def pages_found(workspace, query, product=None):
    return [hit.url.split("/", 3)[3] for hit in search_docs(workspace, query, product).items]


def test_any_text_is_a_query_and_finds_its_section(workspace):
    store_harvest(workspace, "acme", ENGLISH)
    store_harvest(
        workspace, "lutece", {"cles": "# Création d’une clé\n\nCréez la clé.", "des": "Des os."}, lang="fr-FR"
    )
    asian = {
        "auth": "# 用户认证指南",
        "pass": "# 設定\n\nここでパスワードを変更できます。",
        "ko": "# 안내\n\n비밀번호를 입력",
    }
    store_harvest(workspace, "orient", asian | {"hi": "# परिचय\n\nयहाँ खोज करें"}, lang="zh")
    best = {query: search_docs(workspace, query).items[0] for query in FOUND}
    assert {query: (hit.url.split("/", 3)[3], hit.heading) for query, hit in best.items()} == FOUND
    snippet = best["--dry-run"].snippet
    assert "Pass --dry-run to change" in snippet and snippet[0] == snippet[-1] == "…" and len(snippet) < 250
    assert ENGLISH["queries"][best["select_related"].offset :].startswith("## Joins")
    assert [query for query in NOTHING if search_docs(workspace, query).total] == []
    assert pages_found(workspace, "zigzag " + " ".join(f"w{n}" for n in range(150))) == ["languages"]
    assert pages_found(workspace, "zigzag", "lutece") == []


def test_only_the_organisations_standing_harvest_is_searched(workspace):
    with workspace.database.write() as connection:
        other = connection.execute(insert(organisations).values(name="other").returning(organisations.c.id)).scalar()
    theirs = replace(workspace, organisation=other)
    store_harvest(theirs, "acme", {"theirs": "otter"})
    store_harvest(workspace, "acme", {"old": "otter badger", "second": "vole"})
    assert (pages_found(theirs, "otter"), pages_found(workspace, "otter")) == (["theirs"], ["old"])
    store_harvest(workspace, "acme", {"lesser": "otter"}, verdict=Verdict.PARTIAL)
    store_harvest(workspace, "acme", {"running": "otter"}, verdict=None)
    assert pages_found(workspace, "otter") == ["old"]
    store_harvest(workspace, "acme", {"new": "otter"})
    assert (pages_found(workspace, "otter"), pages_found(workspace, "badger")) == (["new"], [])
    with workspace.database.read() as connection:
        assert connection.scalar(text("SELECT count(*) FROM search_sections")) == 2


def test_several_can_be_the_first_to_search(workspace):
    store_harvest(workspace, "acme", {f"p{n}": f"otter number{n}" for n in range(160)})
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda _: search_docs(workspace, "otter").total, range(4))) == [160] * 4


def test_pages_harvested_before_search_existed_are_found(empty_database, arpent):
    settings = read_settings()
    database = Database(settings.home, settings.database_url)
    migrate(database, "0004")
    result = asdict(Resolution("Acme", Verdict.OK, "", "", pages=1))
    with database.write() as connection:
        target = {"product": "Acme", "key": "acme", "name": "Acme", "address": None, "is_place": False}
        connection.execute(insert(products).values(organisation_id=1, key="acme", target=target, harvest_id=1))
        connection.execute(insert(harvests).values(product_id=1, started_at="", verdict="ok", result=result))
        page = {"url": "https://acme.test/a", "title": "Commands", "markdown": ENGLISH["commands"]}
        connection.execute(insert(documents).values(harvest_id=1, position=0, **page))
    database.close()
    [hit] = arpent("docs", "search", "--dry-run", "--product", "acme", "--format", "json").json
    assert list(hit.items())[:4] == [
        ("product", "Acme"),
        ("url", page["url"]),
        ("title", "Commands"),
        ("heading", "Trying"),
    ]


def test_the_command_says_why_there_is_nothing(arpent):
    assert "No page yet" in arpent("docs", "search", "otter").err
    with open_workspace() as workspace:
        store_harvest(workspace, "acme", ENGLISH)
    assert "Queries > Joins (acme)\n  https://acme.test/queries\n" in arpent("docs", "search", "foreign", "key").out
    assert "No section matches" in arpent("docs", "search", "?!").err
    assert arpent("docs", "search", "?!", "--format", "json").json == []
    assert_refused(arpent("docs", "search", "otter", "--product", "acne"), "Did you mean acme")
    assert_refused(arpent("docs", "search", "otter", "--limit", 0), "between 1 and 200")
