"""Python's manual to Markdown beside Scrapy with trafilatura: `harvest.py [RUNS]`."""

import json
import sys

from harness import ARPENT, MANUALS, nginx, peer, side_by_side

LEAST_RATIO = 8


def main(runs: int) -> None:
    with nginx(MANUALS["python"]) as origin:
        ours, theirs = [*ARPENT, "docs", "resolve", origin, "--json"], [*peer("markdown_spider.py"), f"{origin}/"]
        arpent, scrapy, ratios = side_by_side(ours, theirs, runs)
    print(f"Python's manual to Markdown: {scrapy.seconds / arpent.seconds:.1f} times the peer's speed ({ratios})")
    print(f"  arpent {arpent}  {json.loads(arpent.output)['pages']} pages")
    print(f"  Scrapy {scrapy}  {scrapy.output.strip()} pages", flush=True)
    sys.exit(f"Missed its target of {LEAST_RATIO} times." if scrapy.seconds / arpent.seconds < LEAST_RATIO else 0)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 11)
