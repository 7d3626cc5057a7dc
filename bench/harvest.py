"""Python's manual to Markdown beside crawlberg: `harvest.py [RUNS]`.

arpent is given the manual's address, and finds its pages. crawlberg is given the list of those that arpent saves.
"""

import json
import sys
import tempfile
from pathlib import Path

from harness import ARPENT, MANUALS, measure, nginx, peer, side_by_side

LEAST_RATIO = 1.5


def saved_urls(command: list[str], out: Path) -> list[str]:
    index = Path(json.loads(measure([*command, "--out", out]).output)["folder"], "pages.jsonl")
    return [json.loads(line)["url"] for line in index.read_text().splitlines()]


def main(runs: int) -> None:
    with nginx(MANUALS["python"]) as origin, tempfile.TemporaryDirectory() as scratch:
        ours, listed = [*ARPENT, "docs", "resolve", origin, "--json"], Path(scratch, "urls.txt")
        listed.write_text("\n".join(saved_urls(ours, Path(scratch, "out"))))
        arpent, crawlberg, ratios = side_by_side(ours, [*peer("markdown_batch.py"), listed], runs)
    ratio, pages = crawlberg.seconds / arpent.seconds, json.loads(arpent.output)["pages"]
    print(f"Python's manual to Markdown: {ratio:.1f} times the peer's speed ({ratios})")
    print(f"  arpent    {arpent}  {pages} pages")
    print(f"  crawlberg {crawlberg}  {crawlberg.output.strip()} pages", flush=True)
    if int(crawlberg.output) != pages:
        sys.exit("The two did not save the same pages.")
    sys.exit(f"Missed its target of {LEAST_RATIO} times." if ratio < LEAST_RATIO else 0)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
