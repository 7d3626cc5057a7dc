"""Questions about Django's manual that find a right page in the top 3, on both databases: `search.py [--misses]`."""

import sys
import tempfile
import time
import tomllib

from harness import HERE, MANUALS, nginx

from arpent.db.workspace import Workspace, open_workspace
from arpent.harvests.actions.resolve import resolve
from arpent.harvests.actions.search import search_docs
from arpent.harvests.options import ResolveOptions

sys.path.append(str(HERE.parent / "tests"))
from support.postgres import Postgres

QUESTIONS = tomllib.loads((HERE / "search_questions.toml").read_text())


def score(workspace: Workspace) -> None:
    started = time.perf_counter()
    search_docs(workspace, "django")
    print(f"  the first search, which builds the index: {time.perf_counter() - started:.1f} s")
    for name, questions in QUESTIONS.items():
        started, right = time.perf_counter(), 0
        for question, pages in questions.items():
            found = [hit.page_url.split("/", 3)[3] for hit in search_docs(workspace, question, limit=3)]
            is_right = any(url in (f"{page}.html", page.removesuffix("index")) for url in found for page in pages)
            right += is_right
            if not is_right and name == "tuning" and "--misses" in sys.argv:
                print(f"    {question} {found}")
        each = (time.perf_counter() - started) / len(questions)
        print(f"  {name}: {right} of {len(questions)} in the top 3, {each * 1000:.0f} ms each", flush=True)


def main() -> None:
    with nginx(MANUALS["django"]) as origin, Postgres() as postgres, tempfile.TemporaryDirectory() as home:
        for name, url in (("SQLite", ""), ("PostgreSQL", postgres.new_database())):
            with open_workspace(home=home, database_url=url) as workspace:
                [result] = resolve(workspace, [(f"{origin}/index.html", None)], ResolveOptions(None, agent=False))
                print(f"{name}, {result.pages} pages")
                score(workspace)


if __name__ == "__main__":
    main()
