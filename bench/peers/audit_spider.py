"""A page's basic facts with Scrapy, straight on lxml: `audit_spider.py ORIGIN sitemap|links PAGES`.

It reads the title, description, H1, canonical, robots, language and word count, and links only to follow them. It
writes JSON Lines, judges nothing, and prints how many pages it read.
"""

import json
import sys
from pathlib import Path
from urllib.parse import urljoin

import scrapy
from lxml import etree
from scrapy.crawler import CrawlerProcess
from scrapy.utils.sitemap import Sitemap
from tuning import SETTINGS

ORIGIN, MODE, PAGES = sys.argv[1], sys.argv[2], int(sys.argv[3])
FIRST = {
    "title": "string(/html/head/title)",
    "description": "string(/html/head/meta[@name='description']/@content)",
    "robots": "string(/html/head/meta[@name='robots']/@content)",
    "canonical": "string(/html/head/link[@rel='canonical']/@href)",
    "lang": "string(/html/@lang)",
}
FACTS = {name: etree.XPath(path, smart_strings=False) for name, path in FIRST.items()}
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
            etree.strip_elements(root, "script", "style", with_tail=False)
            headings = list(root.iter("h1"))
            row |= {name: " ".join(read(root).split()) for name, read in FACTS.items()}
            row |= {"h1": headings[0].text_content() if headings else None, "h1_count": len(headings)}
            body = root.find("body") if root.find("body") is not None else root
            for block in body.iter(*BLOCKS):
                block.text, block.tail = f" {block.text or ''}", f" {block.tail or ''}"
            row["word_count"] = len(body.text_content().split())
            if MODE == "links":
                hrefs = dict.fromkeys(anchor.get("href", "").partition("#")[0] for anchor in root.iter("a"))
                yield from self.follow(url for href in hrefs if (url := joined(response.url, href)).startswith(ORIGIN))
        rows.write(json.dumps(row) + "\n")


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
