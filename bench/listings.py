"""How the folder tree, the sitemap, a comparison of two sites and a search of the text grow with a site.

    python bench/listings.py [PAGES]

It stores two sites of PAGES pages (2,000 by default) with 300 words each, then two of ten times as many, and gives the
CPU time of each listing. Ten times the pages must take at most 12 times as long.
"""

import random
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from arpent.audits.actions.browse import list_pages
from arpent.audits.actions.hosts import compare_sites
from arpent.audits.actions.structure import list_folders, list_sitemap_pages
from arpent.audits.judging import keep_judged
from arpent.audits.merge.run import finish_crawl
from arpent.audits.models.folders import TreeFilters
from arpent.audits.models.hosts import CompareFilters
from arpent.audits.models.views import PageQuery
from arpent.audits.options import AuditOptions
from arpent.audits.store.crawls import save_batch, start_crawl
from arpent.db.leases import take_lease
from arpent.db.workspace import Workspace, open_workspace
from arpent.html.page_text import pack_text
from arpent.sites.facts import Facts
from arpent.sites.store import ensure_site

ALLOWED_RATIO = 12
BATCH = 1000
WORDS = [f"{'thé' if number % 8 == 0 else 'tea'}{number}" for number in range(5000)]


def store_site(workspace: Workspace, name: str, size: int, *, retitled: bool) -> None:
    chance = random.Random(size)
    site = ensure_site(workspace.database, workspace.organisation, name, f"https://{name}/")
    lease = take_lease(workspace.database, site.claim, name)
    crawl = start_crawl(lease, site.id, AuditOptions())
    for start in range(0, size, BATCH):
        pages, texts = [], {}
        for number in range(start, start + BATCH):
            key, texts[key] = pack_text(" ".join(chance.choices(WORDS, k=300)))
            url, title = f"{site.url}{number % 20}/{number % 400}/{number}", f"Page {number}"
            title += " again" * (retitled and number % 50 == 0)
            pages.append((Facts(url, url, 200, html=True, title=title, text_key=key), b""))
        crawl = replace(crawl, pages=start + BATCH)
        save_batch(lease, crawl, [], pages, texts)
    finish_crawl(lease, crawl)
    lease.release()
    keep_judged(workspace.database, site.id, workspace.settings.thresholds)


def measure(workspace: Workspace, size: int) -> dict[str, float]:
    site, other = f"live-{size}.example", f"staging-{size}.example"
    for name in (site, other):
        store_site(workspace, name, size, retitled=name == other)
    listings: dict[str, Callable[[], Iterable[object]]] = {
        "tree": lambda: list_folders(workspace, site, TreeFilters()).read(),
        "sitemap": lambda: list_sitemap_pages(workspace, site).read(),
        "compare": lambda: compare_sites(workspace, site, CompareFilters(other=other)).read(),
        "pages --text": lambda: list_pages(workspace, site, PageQuery(text="THE4000")),
    }
    seconds = {}
    for name, read in listings.items():
        start = time.process_time()
        if not sum(1 for _ in read()):
            sys.exit(f"{name} gave no row")
        seconds[name] = time.process_time() - start
    return seconds


def main(size: int) -> bool:
    with TemporaryDirectory() as folder, open_workspace(home=Path(folder)) as workspace:
        small, large = measure(workspace, size), measure(workspace, 10 * size)
    print(f"{'':14}{size:>10,}{10 * size:>10,}")
    for name in small:
        print(f"{name:14}{small[name]:8.2f} s{large[name]:8.2f} s  × {large[name] / small[name]:.1f}")
    return all(large[name] <= ALLOWED_RATIO * small[name] for name in small)


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000))
