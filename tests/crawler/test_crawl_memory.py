import asyncio
import gc
import weakref

import pytest

from arpent.crawler.frontier import Frontier
from arpent.crawler.loop import crawl
from arpent.crawler.sitemaps.reader import SitemapReader


class Job:
    async def visit(self, place):
        await asyncio.sleep(0)

    def take(self, place, result):
        return True

    async def commit(self):
        pass


@pytest.fixture(autouse=True)
def no_collection():
    gc.disable()
    yield
    gc.enable()


def test_a_finished_crawl_frees_its_frontier():
    async def is_freed():
        frontier = Frontier(10)
        frontier.add("https://example.com/")
        alive = weakref.ref(frontier)
        assert await crawl(frontier, Job(), 3)
        del frontier
        await asyncio.sleep(0)
        return alive() is None

    assert asyncio.run(is_freed())


def test_a_closed_sitemap_reader_is_freed():
    reader = SitemapReader("https://example.com/sitemap.xml", lambda url: True, 10)
    reader.feed(b"<urlset><url><loc>https://example.com/a</loc></url></urlset>")
    reader.close()
    assert list(reader.pages) == ["https://example.com/a"]
    alive = weakref.ref(reader)
    del reader
    assert alive() is None
