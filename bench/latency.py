"""A site that answers after 50 ms, against the limit of 6 requests each 50 ms."""

import json
import sys

from harness import ARPENT, generated_site, measure

PAGES, DELAY, AT_ONCE = 5000, 0.05, 6
LEAST_SHARE = 0.9

with generated_site(PAGES, DELAY) as origin:
    run = measure([*ARPENT, "audit", origin, "--json", "--max-pages", PAGES, "--concurrency", AT_ONCE])
pages = json.loads(run.output)["pages"]
share = pages * DELAY / AT_ONCE / run.seconds
print(f"A site that answers after 50 ms: {share:.1%} of the limit")
print(f"  arpent {run}  {pages} pages")
sys.exit(f"Missed its target of {LEAST_SHARE:.0%}." if share < LEAST_SHARE else 0)
