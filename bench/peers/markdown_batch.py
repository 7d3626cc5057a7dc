"""A list of pages to Markdown with crawlberg: `markdown_batch.py LIST`. It prints how many pages it saved."""

import asyncio
import sys
from pathlib import Path

import crawlberg

CONFIG = crawlberg.CrawlConfig(
    max_concurrent=6,
    rate_limit_ms=0,
    browser=crawlberg.BrowserConfig(mode="never"),
    content=crawlberg.ContentConfig(include_document_structure=False),  # a tree beside the Markdown, which costs time
    ssrf=crawlberg.SsrfPolicy(deny_private=False),  # the site is on loopback
)


async def scrape(urls):
    """Gives the texts alone: `asyncio.run` takes the `repr` of its result, which for the whole batch takes seconds."""
    batch = await crawlberg.batch_scrape(crawlberg.create_engine(CONFIG), urls)
    return [each.result.markdown.content for each in batch.results if each.result and each.result.markdown]


pages = asyncio.run(scrape(Path(sys.argv[1]).read_text().split()))
for number, markdown in enumerate(pages):
    Path(f"{number}.md").write_text(markdown)
print(len(pages))
