"""The whole process's peak memory for `arpent keywords import` of a million rows, with mapping by words.

    python bench/keyword_import.py [export] [distinct] [xlsx] [inline] [--rows N]

Each must stay under 500 MiB. `export` is a Search Console table of pairs. `distinct` is the worst case, in which no
keyword and no page comes twice. `xlsx` is `export` as a workbook with shared strings, as Excel saves it, and `inline`
has its strings in the cells. ARPENT_DATABASE_URL selects PostgreSQL.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import xlsxwriter

from arpent.audits.merge.run import finish_crawl
from arpent.audits.options import AuditOptions
from arpent.audits.store.crawls import save_batch, start_crawl
from arpent.db.leases import take_lease
from arpent.db.workspace import Workspace, open_workspace
from arpent.sites.actions import remove_site
from arpent.sites.facts import Facts
from arpent.sites.store import ensure_site

ALLOWED_MIB = 500
PAGES = 50_000
SITE = "bench.example"
HEADER = ("Query", "Landing Page", "Country", "Url Clicks", "Impressions", "Average Position")
COUNTRIES = ("fra", "bel", "che", "can", "mar", "lux", "usa", "deu")
SYLLABLES = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in ("a", "e", "é", "i", "o", "ou", "an")]

chance = random.Random(1)
VOCABULARY = ["".join(chance.choices(SYLLABLES, k=chance.randint(2, 4))) for _ in range(30_000)]
SUBJECTS = [chance.choices(VOCABULARY, k=4) for _ in range(PAGES)]


def url(page: int) -> str:
    return f"https://{SITE}/{'-'.join(SUBJECTS[page % PAGES]).replace('é', 'e')}-{page}"


def rows(*, distinct: bool) -> Iterator[tuple[object, ...]]:
    """In the export, a keyword has one to three pages, each in one to three countries: 2.8 rows on average."""
    for number in range(sys.maxsize):
        page = number if distinct else chance.randrange(PAGES)
        keyword = " ".join([*chance.sample(SUBJECTS[page % PAGES], 2), *chance.choices(VOCABULARY, k=2)])
        for other in range(1 if distinct else chance.choice((1, 1, 1, 2, 3))):
            for country in chance.sample(COUNTRIES, 1 if distinct else chance.choice((1, 1, 2, 3))):
                figures = chance.randrange(20), chance.randrange(20, 900), round(chance.uniform(1, 60), 2)
                yield keyword, url(page + other), country, *figures


def write_file(folder: Path, kind: str, count: int) -> Path:
    table = islice(rows(distinct=kind == "distinct"), count)
    if kind in ("xlsx", "inline"):
        options = {"constant_memory": kind == "inline", "strings_to_urls": False}
        with xlsxwriter.Workbook(folder / "export.xlsx", options) as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, HEADER)
            for number, row in enumerate(table, 1):
                sheet.write_row(number, 0, row)
        return folder / "export.xlsx"
    with (folder / "export.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerow(HEADER)
        csv.writer(file).writerows(table)
    return folder / "export.csv"


def store_inventory(workspace: Workspace) -> None:
    site = ensure_site(workspace.database, workspace.organisation, SITE, f"https://{SITE}/")
    claim = take_lease(workspace.database, site.claim, SITE)
    crawl = start_crawl(claim, site.id, AuditOptions())
    for start in range(0, PAGES, 1000):
        titles = {url(page): " ".join(SUBJECTS[page]) for page in range(start, start + 1000)}
        facts = [Facts(at, at, 200, html=True, title=text, h1=text, lang="fr") for at, text in titles.items()]
        crawl = replace(crawl, pages=start + 1000)
        save_batch(claim, crawl, [], [(page, b"") for page in facts], {})
    finish_crawl(claim, crawl)
    claim.release()


def measure(kind: str, count: int) -> float:
    with TemporaryDirectory() as folder, open_workspace(home=folder) as workspace:
        with ProcessPoolExecutor(1) as apart:  # a child's peak starts at its parent's size
            file = apart.submit(write_file, Path(folder), kind, count).result()
        store_inventory(workspace)
        command = [sys.executable, "-m", "arpent", "keywords", "import", SITE, str(file), "--json"]
        start = time.monotonic()
        environment = os.environ | {"ARPENT_HOME": folder, "ARPENT_EMBEDDINGS": "off"}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as child:
            printed = child.stdout.read()
            usage = os.wait4(child.pid, 0)[2]
        seconds, report = time.monotonic() - start, json.loads(printed)
        mib = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
        print(
            f"{kind}: {report['rows']:,} rows, {file.stat().st_size / 1e6:.0f} MB, {report['keywords']:,} keywords, "
            f"{report['keywords_mapped']:,} mapped: {mib:.0f} MiB, {seconds:.0f} s "
            f"({usage.ru_utime + usage.ru_stime:.0f} s of CPU)",
            flush=True,
        )
        remove_site(workspace, SITE)
    return mib


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kinds", nargs="*", default=["export"])
    parser.add_argument("--rows", type=int, default=1_000_000)
    arguments = parser.parse_args()
    if unknown := set(arguments.kinds) - {"export", "distinct", "xlsx", "inline"}:
        parser.error(f"unknown kind: {', '.join(unknown)}")
    peaks = {kind: measure(kind, arguments.rows) for kind in arguments.kinds}
    sys.exit(max(peaks.values()) > ALLOWED_MIB)
