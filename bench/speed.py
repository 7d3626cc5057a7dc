"""Page speed beside Lighthouse, with the same throttling: `speed.py [URL...]`.

The URLs are on 127.0.0.1; without any, eight pages are made here. RUNS sets the loads of each page. LIGHTHOUSE names
Lighthouse's program, which npm otherwise installs in a temporary folder.
"""

import json
import os
import random
import shutil
import struct
import subprocess
import sys
import tempfile
import threading
import time
import zlib
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

from harness import ARPENT, measure

from arpent.core.urls import origin_of
from arpent.http.browser.programs import find_browser

LCP_SHARE, CLS_GAP = 0.2, 0.03
AUDITS = ("largest-contentful-paint", "cumulative-layout-shift", "total-blocking-time")
TEXT = (
    "<h1>Teapots</h1>"
    + "<p>A teapot keeps its heat for longer when it has been warmed with a little hot water.</p>" * 25
)
BANNER = "document.body.insertAdjacentHTML('afterbegin', '<div style=height:{}px></div>')"


def png(width: int, height: int) -> bytes:
    """Makes an image of noise, which takes a byte for each pixel."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join(b"\0" + random.Random(row).randbytes(width) for row in range(height))
    head = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


PAGES = {
    "/plain": TEXT,
    "/styled": '<link rel="stylesheet" href="/quick.css">' + TEXT,
    "/slow-style": '<link rel="stylesheet" href="/slow.css">' + TEXT,
    "/slow-server": TEXT,
    "/heavy-image": '<img src="/heavy.png" width="380" height="285">' + TEXT,
    "/unsized-image": '<img src="/light.png" loading="lazy">' + TEXT,
    "/late-banner": TEXT + f"<script>setTimeout(() => {BANNER.format(300)}, 2500)</script>",
    "/busy-script": '<script defer src="/busy.js"></script>' + TEXT,
}
FILES = {
    **{
        path: ("text/html", f'<!doctype html><meta name="viewport" content="width=device-width">{body}'.encode())
        for path, body in PAGES.items()
    },
    "/quick.css": ("text/css", b"p { color: #222 }"),
    "/slow.css": ("text/css", b"p { color: #222 }"),
    "/heavy.png": ("image/png", png(1200, 900)),
    "/light.png": ("image/png", png(380, 250)),
    "/busy.js": ("text/javascript", b"for (const end = Date.now() + 900; Date.now() < end; );"),
}
DELAYS = {"/slow.css": 4, "/slow-server": 2.5}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        kind, body = FILES.get(self.path, ("text/plain", b""))
        time.sleep(DELAYS.get(self.path, 0))
        self.send_response(200 if body else 404)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def lighthouse(program: str, url: str) -> tuple[float, ...]:
    """Gives its three figures, and the seconds that it took."""
    flags = "--headless=new --no-sandbox --no-proxy-server --host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'"
    command = ["env", f"CHROME_PATH={find_browser(None)}", program, url, "--quiet", "--output=json"]
    command += ["--throttling-method=devtools", "--only-categories=performance", "--disable-full-page-screenshot"]
    run = measure([*command, "--no-enable-error-reporting", f"--chrome-flags={flags}"])
    audits = json.loads(run.output)["audits"]
    return *(audits[name]["numericValue"] for name in AUDITS), run.seconds


def compare(program: str, urls: list[str], runs: int) -> bool:
    command = [*ARPENT, "speed", origin_of(urls[0]), "--runs", runs, "--json"]
    ours = measure([*command, *(word for url in urls for word in ("--url", url))])
    seconds, agree = 0.0, True
    print(f"{'':32}{'LCP, ours and theirs':>28}{'CLS':>14}{'TBT':>14}")
    for row in json.loads(ours.output):
        loads = [lighthouse(program, row["url"]) for _ in range(runs)]
        lcp, cls, tbt = (median(load[at] for load in loads) for at in range(3))
        seconds += sum(load[3] for load in loads)
        if row["reason"]:
            sys.exit(f"{row['url']} was not measured: {row['reason']}")
        is_near = abs(row["lcp_ms"] / lcp - 1) <= LCP_SHARE and abs(row["cls"] - cls) <= CLS_GAP
        agree &= is_near
        path = row["url"].removeprefix(origin_of(urls[0]))
        print(
            f"{path:38}{row['lcp_ms']:7}{lcp:7.0f}{row['lcp_ms'] / lcp - 1:+8.0%}"
            f"{row['cls']:7.3f}{cls:7.3f}{row['tbt_ms']:7}{tbt:7.0f}{'' if is_near else '  MISSED'}",
            flush=True,
        )
    print(f"arpent took {ours.seconds:.0f} s, and Lighthouse {seconds:.0f} s.")
    return agree and ours.seconds <= seconds


def main(urls: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder, ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        program = os.environ.get("LIGHTHOUSE")
        if not program:
            npm = shutil.which("npm") or sys.exit("First: apt-get install npm chromium")
            subprocess.run([npm, "install", "--silent", "--prefix", folder, "lighthouse@12.2.3"], check=True)
            program = str(Path(folder, "node_modules", ".bin", "lighthouse"))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        own = [f"http://127.0.0.1:{server.server_port}{path}" for path in PAGES]
        if not compare(program, urls or own, int(os.environ.get("RUNS", "3"))):
            sys.exit("It missed its target.")


if __name__ == "__main__":
    main(sys.argv[1:])
