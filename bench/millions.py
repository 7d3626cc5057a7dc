"""One audit of two million pages, then its exports and its screens, each within 1 GiB: `millions.py [PAGES]`."""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

import httpx
import psutil
from harness import ARPENT, free_port, generated_site, measure, serving

MOST_MEBIBYTES = 1024
EXPORTS = (["causes"], ["tree"], ["pages"], ["links", "--broken"])
SCREENS = (
    "",
    "/pages",
    "/pages?issue=description-duplicate&sort=path&page=500",
    "/pages?q=topic+7",
    "/tree",
    "/causes",
)


def screens(home: Path) -> float:
    """Prints the time of a first and a second view of each, and gives the server's peak in MiB. It needs Linux."""
    os.environ.update(ARPENT_HOME=str(home), NO_PROXY="127.0.0.1")
    port = free_port()
    with serving([*ARPENT, "serve", "--port", port], port) as url, httpx.Client(base_url=url, timeout=3600) as http:
        for path in SCREENS:
            seconds = []
            for _ in range(2):
                started = time.perf_counter()
                http.get(f"/sites/1{path}").raise_for_status()
                seconds.append(time.perf_counter() - started)
            print(f"  {path or '/':60}{seconds[0]:6.1f} s, then {seconds[1]:.2f} s", flush=True)
        status = Path(f"/proc/{psutil.Process().children()[0].pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def main(pages: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        with generated_site(pages) as origin:
            audit = measure([*ARPENT, "audit", origin, "--json", "--max-pages", pages], home)
        assert json.loads(audit.output)["pages"] == pages
        stored = sum(file.stat().st_size for file in home.glob("arpent.sqlite3*")) / 2**20
        print(f"Audit of {pages:,} pages, in a database of {stored:,.0f} MiB\n  {'audit':16}{audit}", flush=True)
        peaks = [audit.mebibytes, screens(home)]
        print(f"  {'the server':16}{peaks[1]:.0f} MiB", flush=True)
        for export in EXPORTS:
            run = measure([*ARPENT, export[0], origin, *export[1:], "-o", "rows.csv"], home)
            peaks.append(run.mebibytes)
            print(f"  {' '.join(export):16}{run}", flush=True)
    sys.exit(f"Missed its target of {MOST_MEBIBYTES} MiB." if max(peaks) > MOST_MEBIBYTES else 0)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2_000_000)
