"""How long the Pages and Keywords views take, filtered and sorted, at 5,000 rows and at 100,000.

    python bench/views.py [--cpu]

Each figure is the median of 15 whole HTML answers from `arpent serve`. At 100,000 rows a view must answer within 3
times its time at 5,000. The first view after a crawl reads the site's index, and must answer within 10 times a later
one's time. Last, the views are timed while the same server crawls another site.
`--cpu` counts the server's CPU time, for a busy machine.
"""

import argparse
import os
import random
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil
from harness import ARPENT, free_port, generated_site, serving
from keyword_import import VOCABULARY

from arpent.audits.merge.run import finish_crawl
from arpent.audits.options import AuditOptions
from arpent.audits.store.crawls import save_batch, start_crawl
from arpent.audits.summary import summarise, with_keywords
from arpent.db.leases import take_lease
from arpent.db.workspace import Workspace, open_workspace
from arpent.keywords.actions.uploads import upload_keywords
from arpent.sites.facts import Facts
from arpent.sites.store import ensure_site

SIZES = (5000, 100_000)
ALLOWED_RATIO, ALLOWED_FIRST = 3, 10
VIEWS = (
    "pages",
    "pages?issue=description-missing&sort=path&order=asc&page=5",
    "pages?q=ba&status=ok&sort=title",
    "keywords",
    "keywords?view=mapped&source=gsc&sort=position&order=asc&page=5",
    "keywords?q=ba&sort=keyword",
)


def store_site(workspace: Workspace, size: int) -> int:
    chance, name = random.Random(size), f"rows-{size}.example"
    site = ensure_site(workspace.database, workspace.organisation, name, f"https://{name}/")
    claim = take_lease(workspace.database, site.claim, name)
    crawl, pages = start_crawl(claim, site.id, AuditOptions()), []
    for number in range(size):
        title, url = " ".join(chance.choices(VOCABULARY, k=chance.randint(2, 8))), f"{site.url}page-{number}"
        text = {"title": title, "h1": title, "meta_description": f"{title} " * 3 if number % 4 else None}
        pages.append(Facts(url, url, 200 if number % 30 else 404, html=True, h1_count=1, lang="fr", **text))
    for start in range(0, size, 1000):
        crawl = replace(crawl, pages=start + 1000)
        save_batch(claim, crawl, [], [(page, b"") for page in islice(pages, start, start + 1000)], {})
    crawl = finish_crawl(claim, crawl)
    claim.release()
    rows = (f"{page.title},{page.url},{chance.randrange(99)},900,{chance.randrange(1, 60)}\n" for page in pages)
    upload_keywords(workspace, name, f"Query,Page,Clicks,Impressions,Position\n{''.join(rows)}".encode(), "bench.csv")
    summary = summarise(workspace.database, workspace.settings, site, crawl, None)
    with_keywords(workspace, site, summary, lambda progress: None)
    return site.id


def milliseconds(http: httpx.Client, clock: Callable[[], float], path: str, times: int = 15) -> float:
    taken = []
    for _ in range(times):
        start = clock()
        if http.get(path).raise_for_status().text.count("<tr") != 51:
            sys.exit(f"{path} did not show 50 rows")
        taken.append(1000 * (clock() - start))
    return statistics.median(taken)


def during_a_crawl(http: httpx.Client, path: str) -> float:
    with generated_site(100_000) as origin:
        site = http.post("/api/sites", json={"url": origin}).json()["id"]
        job = f"/api/jobs/{http.post(f'/api/sites/{site}/crawls', json={'max_pages': 100_000}).json()['id']}"
        while (state := http.get(job).json())["done"] < 500 and not state["finished_at"]:
            time.sleep(0.2)
        taken = milliseconds(http, time.perf_counter, path)
        if http.get(job).json()["state"] != "running":
            sys.exit("The crawl did not last until the end of the measure")
        return taken


def main(*, cpu: bool) -> bool:
    with TemporaryDirectory() as folder:
        os.environ.update(ARPENT_HOME=folder, ARPENT_ALLOW_PRIVATE="1", ARPENT_EMBEDDINGS="off", NO_PROXY="127.0.0.1")
        with open_workspace(home=Path(folder)) as workspace:
            sites = [store_site(workspace, size) for size in SIZES]
        port, ratios, firsts = free_port(), [], []
        with serving([*ARPENT, "serve", "--port", port], port) as url, httpx.Client(base_url=url, timeout=600) as http:
            server = psutil.Process().children()[0]
            timed = partial(milliseconds, http, (lambda: sum(server.cpu_times()[:2])) if cpu else time.perf_counter)
            print(f"{'':66}{SIZES[0]:>10,}{SIZES[1]:>10,}")
            http.get("/sites/new")  # the first answer also pays for the start of the server
            for view in ("pages", "keywords"):
                small, large = (timed(f"/sites/{site}/{view}", 1) for site in sites)
                firsts.append(large / timed(f"/sites/{sites[1]}/{view}"))
                times = f"{small:7.0f} ms{large:7.0f} ms  {firsts[-1]:.1f} times a later one"
                print(f"{f'{view}, first view after a crawl':66}{times}")
            for view in VIEWS:
                small, large = (timed(f"/sites/{site}/{view}") for site in sites)
                ratios.append(large / small)
                print(f"{view:66}{small:7.0f} ms{large:7.0f} ms  × {ratios[-1]:.1f}", flush=True)
            busy = during_a_crawl(http, f"/sites/{sites[1]}/{VIEWS[1]}")
            print(f"{'pages, filtered, during a crawl (wall clock)':76}{busy:7.0f} ms")
    return max(ratios) <= ALLOWED_RATIO and max(firsts) <= ALLOWED_FIRST


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cpu", action="store_true")
    sys.exit(not main(cpu=parser.parse_args().cpu))
