"""The bytes that a second audit of an unchanged site moves, beside those of the first: `repeat.py [MANUAL...]`."""

import json
import sys
import tempfile
from pathlib import Path

from harness import ARPENT, MANUALS, measure, nginx
from refresh import moved

MOST_SHARE = 0.1


def share_of(name: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        root, log, home, source = Path(folder, "site"), Path(folder, "bytes"), Path(folder, "home"), MANUALS[name]
        root.mkdir()
        for each in source.iterdir():
            (root / each.name).symlink_to(each)
        with nginx(root, log) as origin:
            urls = (f"<url><loc>{origin}/{file.relative_to(source)}</loc></url>" for file in source.rglob("*.html"))
            (root / "sitemap.xml").write_text(
                f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{"".join(urls)}</urlset>'
            )
            runs = [(measure([*ARPENT, "audit", origin, "--json"], home), moved(log)) for _ in range(2)]
    first, second = (json.loads(run.output) for run, _ in runs)
    if first["issues"] != second["issues"]:
        sys.exit(f"{name}: the two audits found different issues.")
    share = runs[1][1] / runs[0][1]
    print(f"{name}: a repeat audit moves {share:.2%} of the first one's bytes")
    for label, (run, size), summary in zip(("first ", "repeat"), runs, (first, second), strict=True):
        pages = f"{summary['pages']} pages, {summary['pages_unchanged']} unchanged"
        print(f"  {label} {run}  {size:11,} bytes  {pages}", flush=True)
    return share


if __name__ == "__main__":
    worst = max(map(share_of, sys.argv[1:] or MANUALS))
    sys.exit(f"Missed its target of {MOST_SHARE:.0%}." if worst > MOST_SHARE else 0)
