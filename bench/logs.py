"""Importing server logs of two sizes, ten times apart: `logs.py [LINES]`."""

import json
import random
import sys
import tempfile
import time
from pathlib import Path

from harness import ARPENT, generated_site, measure

BROWSER = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0 Safari/537.36"
CRAWLERS = [f"Mozilla/5.0 (compatible; {name}; +https://example.com/bot)" for name in ("Googlebot/2.1", "bingbot/2.0")]
CRAWLER_SHARE, PAGES, LINES_A_SECOND = 0.25, 50_000, 4


def write_log(path: Path, lines: int) -> None:
    chance = random.Random(1)
    with path.open("w") as file:
        for second in range(lines // LINES_A_SECOND):
            when = time.strftime("%d/%b/%Y:%H:%M:%S +0000", time.gmtime(1_772_000_000 + second))
            for _ in range(LINES_A_SECOND):
                agent = chance.choice(CRAWLERS) if chance.random() < CRAWLER_SHARE else BROWSER
                address = f"192.0.2.{chance.getrandbits(8)}"
                request = f"GET /products/item-{int(PAGES * chance.random() ** 2)} HTTP/1.1"
                file.write(f'{address} - - [{when}] "{request}" 200 5120 "https://example.com/" "{agent}"\n')


def main(most: int) -> None:
    seconds = []
    for lines in (most // 10, most):
        with tempfile.TemporaryDirectory() as folder, generated_site(5) as origin:
            home, log = Path(folder, "home"), Path(folder, "access.log")
            write_log(log, lines)
            measure([*ARPENT, "audit", origin], home)
            command = ["env", "ARPENT_CRAWLER_RANGES_URL=off", *ARPENT, "logs", "import", origin, log]
            imported = measure([*command, "--force", "--json"], home)
            summary = measure([*ARPENT, "logs", "summary", origin, "--json"], home)
        print(
            f"{lines:12,} lines  import {imported}  {json.loads(imported.output)[0]['hits']:,} hits  summary {summary}"
        )
        seconds.append(imported.seconds)
    print(f"Ten times the lines take {seconds[1] / seconds[0]:.1f} times as long.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000_000)
