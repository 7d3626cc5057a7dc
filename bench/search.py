"""Questions that find a right page in the top 3, with the model and with words alone: `search.py [--misses]`.

It harvests and indexes Django's manual and the French Debian handbook, on both databases. A name must come first.
"""

import sys
import tempfile
import time
import tomllib
from dataclasses import replace
from pathlib import Path

from harness import HERE, MANUALS, nginx

from arpent.core.paging import Window
from arpent.db.workspace import Workspace, open_workspace
from arpent.harvests.actions.resolve import resolve
from arpent.harvests.actions.search import index_docs, search_docs
from arpent.harvests.models.editions import ANY_EDITION
from arpent.harvests.options import ResolveOptions

sys.path.append(str(HERE.parent / "tests"))
from support.postgres import Postgres

FOLDERS = {"django": MANUALS["django"], "handbook-fr": Path("/usr/share/doc/debian-handbook/html/fr-FR")}


def score(workspace: Workspace, manual: str, product: str) -> None:
    for kind, questions in tomllib.loads((HERE / "questions" / f"{manual}.toml").read_text()).items():
        started, right, doubted = time.process_time(), 0, 0
        for question, pages in questions.items():
            found = search_docs(workspace, question, product, Window(0, 3))
            paths = [hit.page_url.split("/", 3)[3] for hit in found.items][: 1 if kind == "names" else 3]
            is_right = any(path in (f"{page}.html", page.removesuffix("index")) for path in paths for page in pages)
            right, doubted = right + is_right, doubted + bool(found.doubt or not paths)
            if pages and not is_right and "--misses" in sys.argv:
                print(f"      {question} {paths}")
        each = (time.process_time() - started) / len(questions)
        print(
            f"    {kind}: of {len(questions)}, {right} right and {doubted} in doubt; {each * 1000:.0f} ms of CPU each"
        )


def compare(workspace: Workspace, manual: str, product: str) -> None:
    print(f"  {manual}, words alone")
    score(replace(workspace, settings=workspace.settings.model_copy(update={"embeddings": "off"})), manual, product)
    started = time.process_time()
    done = index_docs(workspace, product, ANY_EDITION, lambda progress: None)
    if done.words_only:
        sys.exit(done.words_only)
    print(f"  {manual}, with the model: {done.passages:,} passages in {time.process_time() - started:.0f} s of CPU")
    score(workspace, manual, product)


def main() -> None:
    if not all(folder.exists() for folder in FOLDERS.values()):
        sys.exit("First: apt-get install python-django-doc debian-handbook")
    with Postgres() as postgres, tempfile.TemporaryDirectory() as home:
        for name, url in (("SQLite", ""), ("PostgreSQL", postgres.new_database())):
            print(name)
            with open_workspace(home=home, database_url=url) as workspace:
                for manual, folder in FOLDERS.items():
                    with nginx(folder) as origin:
                        resolve(workspace, [(f"{origin}/index.html", None)], ResolveOptions(None, agent=False))
                    compare(workspace, manual, f"{origin}/index.html")


if __name__ == "__main__":
    main()
