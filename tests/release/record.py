"""Records what this version stores and answers, so that later versions can be held to it.

Run it once, on the commit that is released: `PYTHONPATH=tests python tests/release/record.py VERSION`.
"""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from support.environment import make_safe
from support.postgres import Postgres
from support.release import PASSWORD, ROOT, SHOP, build_sites, public_surface
from support.server import Server
from support.web import Web

FILES = {
    "pairs.csv": f"Query,Page,Clicks,Impressions,Position\nkettles,{SHOP}/kettles,120,900,2.5\n"
    f"kettles,{SHOP}/teapots,30,600,7\nthé vert,{SHOP}/thé,8,70,4\nunwanted,{SHOP}/,1,2,3\n",
    "tracker.csv": f"Keyword,Position,Search Volume,URL\nkettles,3,5400,{SHOP}/kettles\nunicorn rides,,880,\n",
    "queries.csv": "Top queries,Clicks,Impressions,CTR,Position\ntea cosy,4,90,4.4%,12.5\n",
    "pages.csv": f"Top pages,Clicks,Impressions,CTR,Position\n{SHOP}/teapots,75,2000,3.7%,6\n",
    "content.csv": f"URL,Keyword\n{SHOP}/teapots,clay pots\n",
    "list.txt": "teapots\nsamovar\n",
    "vendors.csv": "name,domain\nAcme Inc.,acme.test\n",
}
LISTINGS = [
    "sites --json",
    "pages shop.test --json",
    "crawls shop.test --json",
    "changes shop.test --json",
    "ignore list --json",
    *(f"keywords {view} shop.test --json" for view in ("list", "gaps", "wrong-pages", "cannibalisation", "issues")),
    "docs status --json",
    "docs log",
    "docs learned list --json",
    "jobs --json",
    "schedule list --json",
    *(f"admin {kind} list --json" for kind in ("org", "user", "token")),
    "sites --json --org agency",
    "pages shop.test --json --org agency",
]
ROUTES = [
    *("me", "sites", "sites/1/pages", "sites/1/keywords", "sites/1/ignores", "sites/1/crawls", "schedules"),
    *("docs/products", "docs/products/1", "docs/products/1/pages", "docs/products/1/pages/1", "docs/lessons"),
]
EXPORTS = ["pages shop.test", "changes shop.test", "keywords list shop.test", "docs status", "jobs list", "rules"]


def arpent(*arguments, typed=""):
    done = subprocess.run([sys.executable, "-m", "arpent", *arguments], input=typed, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def parsed(output):
    return json.loads(output) if output.startswith("[") else [json.loads(line) for line in output.splitlines()]


def use_the_product(shop):
    """Stores something of every kind. Gives an API token, and what the two jobs printed."""
    for name, content in FILES.items():
        Path(name).write_text(content, encoding="utf-8")
    home = shop["/"]
    shop["/"] = home.replace("</body>", '<a href="/summer">Summer</a></body>')
    shop.page("/summer")
    arpent("audit", "shop.test")
    shop["/"] = home
    del shop["/summer"]
    for name in ("pairs.csv", "tracker.csv", "queries.csv", "pages.csv", "list.txt"):
        arpent("keywords", "import", "shop.test", name)
    arpent("keywords", "content", "shop.test", "content.csv")
    arpent("keywords", "assign", "shop.test", "samovar", "/th%c3%a9")
    arpent("keywords", "assign", "shop.test", "thé vert", "/teapots")
    arpent("keywords", "remove", "shop.test", "unwanted")
    arpent("ignore", "shop.test", "noindex", "/unlinked", "--why", "Private on purpose")
    arpent("ignore", "shop.test", "title-short")
    printed = {"audit": json.loads(arpent("audit", "shop.test", "--json"))}
    printed["resolve"] = json.loads(arpent("docs", "resolve", "--from", "vendors.csv", "--llms-full", "--json"))
    arpent("docs", "resolve", "https://docs.borealis.test/", "closed.test", "--jobs", "1")
    arpent("docs", "refresh", "acme")
    arpent("docs", "search", "queue")
    arpent("docs", "learned", "export", "lessons.json")
    arpent("admin", "org", "add", "agency")
    arpent("audit", "shop.test", "--sitemap-only", "--org", "agency")
    arpent("admin", "user", "add", "editor", typed=PASSWORD)
    arpent("admin", "user", "add", "reader", "--org", "agency", typed=PASSWORD)
    arpent(
        "schedule", "shop.test", "0 3 29 2 *", "--timezone", "Europe/Paris", "--exclude", "/old", "--max-pages", "70"
    )
    arpent("schedule", "refresh", "0 4 29 2 *", "acme")
    arpent("schedule", "retry", "0 5 29 2 *")
    arpent("docs", "resolve", "closed.test", "--queue")
    arpent("jobs", "cancel", "1")
    arpent("audit", SHOP, "--queue", "--header", "X-Staging: yes", "--max-pages", "60")
    arpent("docs", "refresh", "acme", "--queue")
    return arpent("admin", "token", "add", "editor", "--label", "CI").strip(), printed


def sqlite_dump(path):
    with closing(sqlite3.connect(path)) as database:
        virtual = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRT%'")]
        # A full-text table's rows are in its shadow tables, which are dumped too.
        skipped = tuple(f'INSERT INTO "{name}" ' for name in virtual)
        return "\n".join(line for line in database.iterdump() if not line.startswith(skipped))


def postgresql_dump():
    with Postgres() as postgres:
        os.environ["ARPENT_DATABASE_URL"] = url = postgres.new_database()
        arpent("database", "copy")
        arpent("docs", "search", "queue")
        command = [postgres.binaries() / "pg_dump", "--inserts", "--no-owner", "--no-privileges", url]
        return re.sub(r"(?m)^(?:--|\\(?:un)?restrict).*\n+", "", subprocess.check_output(command, text=True))


def record(into, web, root):
    os.chdir(root)
    make_safe(pytest.MonkeyPatch(), f"{root}/home")
    os.environ.update(web.environment())
    token, printed = use_the_product(build_sites(web))
    answers = {
        "token": token,
        "printed": printed,
        "commands": {line: parsed(arpent(*line.split())) for line in LISTINGS},
    }
    answers["columns"] = {line: arpent(*line.split(), "--format", "csv").splitlines()[0] for line in EXPORTS}
    answers["rules"] = [rule["id"] for rule in parsed(arpent("rules", "--json"))]
    with Server(Path("home").resolve()) as server:
        client = server.client(headers={"Authorization": f"Bearer {token}"})
        answers["routes"] = {route: client.get(f"/api/{route}").raise_for_status().json() for route in ROUTES}
        surface = public_surface(client.get("/api/openapi.json").json())
    files = {path.as_posix(): path.read_text("utf-8") for path in sorted(Path("harvest").rglob("*")) if path.is_file()}
    shutil.rmtree(into, ignore_errors=True)
    into.mkdir()
    for name, content in {
        "answers.json": json.dumps(answers, indent=1, ensure_ascii=False),
        "files.json": json.dumps(files | {"lessons.json": Path("lessons.json").read_text()}, indent=1),
        "surface.txt": "\n".join(surface),
        "sqlite.sql": sqlite_dump("home/arpent.sqlite3"),
        "postgresql.sql": postgresql_dump(),
    }.items():
        (into / name).write_text(content.replace(root, ROOT).rstrip() + "\n", encoding="utf-8")


if __name__ == "__main__":
    with Web() as web, tempfile.TemporaryDirectory() as root:
        record(Path(__file__).resolve().with_name(sys.argv[1]), web, root)
