"""An audit of 5,000 real pages beside a lean Scrapy spider: `audit.py [RUNS]`."""

import json
import sys
import tempfile
from pathlib import Path

from harness import ARPENT, MANUALS, nginx, peer, side_by_side

PAGES = 5000
LEAST_RATIO = 6  # by sitemap
COPIES = 3  # the three manuals have 2,400 pages together


def main(runs: int) -> None:
    with tempfile.TemporaryDirectory() as folder, nginx(Path(folder)) as origin:
        root = Path(folder)
        mounts = {f"{name}-{copy}": source for copy in range(COPIES) for name, source in MANUALS.items()}
        for name, source in mounts.items():
            (root / name).symlink_to(source)
        (root / "index.html").write_text("".join(f'<a href="/{name}/index.html">{name}</a>' for name in mounts))
        paths = [
            f"{name}/{file.relative_to(source)}"
            for name, source in mounts.items()
            for file in sorted(source.rglob("*.html"))
        ]
        urls = "".join(f"<url><loc>{origin}/{path}</loc></url>" for path in paths[:PAGES])
        (root / "sitemap.xml").write_text(
            f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>'
        )
        by_sitemap = compare(origin, "sitemap", runs)
        (root / "sitemap.xml").unlink()
        compare(origin, "links", runs)
    sys.exit(f"Missed its target of {LEAST_RATIO} times." if by_sitemap < LEAST_RATIO else 0)


def compare(origin: str, mode: str, runs: int) -> float:
    ours = [*ARPENT, "audit", origin, "--json", "--max-pages", PAGES, *["--sitemap-only"] * (mode == "sitemap")]
    theirs = [*peer("audit_spider.py"), origin, mode, PAGES]
    arpent, scrapy, ratios = side_by_side(ours, theirs, runs)
    print(f"Audit by {mode}: {scrapy.seconds / arpent.seconds:.1f} times Scrapy's speed ({ratios})")
    print(f"  arpent {arpent}  {json.loads(arpent.output)['pages']} pages")
    print(f"  Scrapy {scrapy}  {scrapy.output.strip()} pages", flush=True)
    return scrapy.seconds / arpent.seconds


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
