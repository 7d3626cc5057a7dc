"""Time and memory at a size and at ten times that size: `size.py [audit] [pages] [linked] [vendors] [SIZE]`."""

import json
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean

from harness import ARPENT, Measure, generated_site, measure

Steps = dict[str, Measure]

MOST_RATIO, MOST_MEBIBYTES = 12, 600
MOST_GROWTH = 1.1  # of a harvest's memory: SQLite's caches have a fixed size, but a small run does not fill them


def audit(pages: int, home: Path) -> Steps:
    """With links, images, one keyword for every five pages, the site-wide rules, and the exports."""
    keywords = home / "keywords.txt"
    keywords.write_text("".join(f"topic {number}\n" for number in range(0, pages, 5)))
    with generated_site(pages, images=True) as origin:
        crawl = measure([*ARPENT, "audit", origin, "--json", "--max-pages", 2 * pages, "--keywords", keywords], home)
    assert json.loads(crawl.output)["pages"] == pages + 1  # the footer's dead link
    names = ("pages", "causes", "links", "resources", "tree")
    exports = {name: measure([*ARPENT, name, origin, "-o", "rows.csv"], home) for name in names}
    workbook = measure([*ARPENT, "pages", origin, "-o", "pages.xlsx"], home)
    return {"audit": crawl, **exports, "workbook": workbook}


def one_vendor(folder: str, pages: int, home: Path) -> Steps:
    with generated_site(pages) as origin:
        run = measure([*ARPENT, "docs", "resolve", origin + folder, "--json", "--max-pages", pages], home)
    assert json.loads(run.output)["pages"] == pages
    return {"resolve": run}


def vendors(count: int, home: Path) -> Steps:
    """Of 20 pages each."""
    with generated_site(20) as origin:
        listed = home / "vendors.txt"
        listed.write_text("".join(f"{origin}/vendor-{number}/\n" for number in range(count)))
        run = measure([*ARPENT, "docs", "resolve", "--from", listed, "--json"], home)
    assert sum(json.loads(line)["pages"] for line in run.output.splitlines()) == 20 * count
    return {"resolve": run}


def run_at(count: int, title: str, work: Callable[[int, Path], Steps]) -> Steps:
    with tempfile.TemporaryDirectory() as home:
        steps = work(count, Path(home))
        stored = sum(file.stat().st_size for file in Path(home).glob("arpent.sqlite3*")) / 2**20
    print(f"{title}: {count:,}. The database takes {stored / count * 1000:.2f} MiB for each 1,000")
    print(*(f"  {name:10}{run}" for name, run in steps.items()), sep="\n", flush=True)
    return steps


def holds(title: str, work: Callable[[int, Path], Steps], *, size: int, flat: bool) -> bool:
    """A shared machine's speed drifts, so the small size runs before the large one and after it."""
    before, large, after = (run_at(count, title, work).values() for count in (size, 10 * size, size))
    ratio = sum(run.seconds for run in large) / mean(sum(run.seconds for run in runs) for runs in (before, after))
    small_peak, peak = (max(run.mebibytes for run in runs) for runs in ([*before, *after], large))
    print(f"{title}: ten times as many take {ratio:.1f} times as long, in {peak:.0f} MiB beside {small_peak:.0f}")
    return ratio <= MOST_RATIO and peak <= (small_peak * MOST_GROWTH if flat else MOST_MEBIBYTES)


CASES = {
    "audit": partial(holds, "Pages audited", audit, size=50_000, flat=False),
    "pages": partial(holds, "One vendor's pages, by sitemap", partial(one_vendor, "/docs/"), size=5000, flat=True),
    "linked": partial(holds, "One vendor's pages, by links", partial(one_vendor, "/manual/"), size=5000, flat=True),
    "vendors": partial(holds, "Vendors in a batch", vendors, size=100, flat=True),
}

if __name__ == "__main__":
    sized = {"size": int(sys.argv.pop())} if sys.argv[-1].isdigit() else {}
    missed = [case for case in sys.argv[1:] or CASES if not CASES[case](**sized)]
    sys.exit(f"Missed its target: {', '.join(missed)}" if missed else 0)
