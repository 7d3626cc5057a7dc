"""The audit's facts with Scrapy, straight on lxml: `audit_spider.py ORIGIN sitemap|links PAGES all|basic`.

It writes them as JSON Lines, judges nothing, and prints how many pages it read. With `basic`, it reads only the
inventory's columns, and none of what the rules on links, markup, hreflang and copies need.
"""

import json
import runpy
import sys
from pathlib import Path
from urllib.parse import urljoin

import scrapy
from lxml import etree
from scrapy.crawler import CrawlerProcess
from scrapy.utils.sitemap import Sitemap
from tuning import SETTINGS

ORIGIN, MODE, PAGES = sys.argv[1], sys.argv[2], int(sys.argv[3])
ALL_FACTS = sys.argv[4] == "all"
FIRST = {
    "title": "string(/html/head/title)",
    "description": "string(/html/head/meta[@name='description']/@content)",
    "robots": "string(/html/head/meta[@name='robots']/@content)",
    "canonical": "string(/html/head/link[@rel='canonical']/@href)",
    "lang": "string(/html/@lang)",
}
FACTS = {name: etree.XPath(path, smart_strings=False) for name, path in FIRST.items()}
MORE = {
    "viewport": "string(/html/head/meta[@name='viewport']/@content)",
    "alternates": "/html/head/link[@hreflang]/@href",
    "images_without_alt": "/descendant::img[not(@alt)]/@src",
    "json_ld": "/descendant::script[@type='application/ld+json']/text()",
}
MORE_FACTS = {name: etree.XPath(path, smart_strings=False) for name, path in MORE.items()}
MAIN = etree.XPath("descendant::div[@role='main'][1]")
fingerprint = runpy.run_path(Path(__file__).parents[2] / "src/arpent/html/fingerprints.py")["fingerprint"]
# Blocks separate words and inline tags do not, as in arpent's count.
BLOCKS = (
    *("p", "div", "li", "dt", "dd", "pre", "section", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "dl", "table"),
    *("blockquote", "article", "aside", "header", "footer", "main", "nav", "form", "br", "hr", "td", "th"),
)
rows = Path("pages.jsonl").open("w")  # noqa: SIM115
seen: set[str] = set()


class Audit(scrapy.Spider):
    name = "audit"

    async def start(self):
        if MODE == "sitemap":
            yield scrapy.Request(f"{ORIGIN}/sitemap.xml", self.listed)
        else:
            yield next(self.follow([f"{ORIGIN}/"]))

    def listed(self, response):
        return self.follow(entry["loc"] for entry in Sitemap(response.body))

    def follow(self, urls):
        for url in urls:
            if url not in seen and len(seen) < PAGES:
                seen.add(url)
                yield scrapy.Request(url, dont_filter=True)

    def parse(self, response):
        row = {"url": response.url, "status": response.status}
        if isinstance(response, scrapy.http.HtmlResponse):
            root = response.selector.root
            row |= {name: read(root) for name, read in MORE_FACTS.items() if ALL_FACTS}
            etree.strip_elements(root, "script", "style", with_tail=False)
            headings = list(root.iter("h1"))
            row |= {name: " ".join(read(root).split()) for name, read in FACTS.items()}
            row |= {"h1": headings[0].text_content() if headings else None, "h1_count": len(headings)}
            body = root.find("body") if root.find("body") is not None else root
            for block in body.iter(*BLOCKS):
                block.text, block.tail = f" {block.text or ''}", f" {block.tail or ''}"
            if MODE == "links" or ALL_FACTS:
                anchors = {anchor.get("href", "").partition("#")[0]: anchor for anchor in root.iter("a")}
                links = {
                    url: a for href, a in anchors.items() if (url := joined(response.url, href)).startswith(ORIGIN)
                }
                if ALL_FACTS:
                    row["nofollow"] = [url for url, anchor in links.items() if "nofollow" in anchor.get("rel", "")]
                    row["unnamed"] = [url for url, anchor in links.items() if not anchor.text_content().strip()]
                if MODE == "links":
                    row["links"] = list(links)
                    yield from self.follow(links)
            row |= words_of(body) if ALL_FACTS else {"word_count": len(body.text_content().split())}
        rows.write(json.dumps(row) + "\n")


def words_of(body) -> dict:
    main = next(iter(body.iter("main")), None)
    main = next(iter(MAIN(body)), body) if main is None else main
    own, around = main.text_content().split(), 0
    if main is not body:
        main.drop_tree()
        around = len(body.text_content().split())
    return {"word_count": len(own) + around, "own_words": len(own), "fingerprint": fingerprint(" ".join(own)).hex()}


def joined(base: str, href: str) -> str:
    try:
        return urljoin(base, href)
    except ValueError:
        return ""


process = CrawlerProcess(SETTINGS)
process.crawl(Audit)
process.start()
rows.close()
print(len(Path("pages.jsonl").read_text().splitlines()))
