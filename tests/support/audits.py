"""What the tests of whole audits share."""

import threading

from arpent.audits.store.crawls import latest_crawl
from arpent.db.workspace import open_workspace
from arpent.sites.actions import known_site


def pages_read(site):
    """By the site's last crawl, which may be running."""
    with open_workspace() as workspace:
        crawl = latest_crawl(workspace.database, known_site(workspace, site.url).id)
    return crawl.pages if crawl else 0


def rows_of(arpent, site, *options):
    """The stored pages, by path."""
    return {row["url"].removeprefix(site.url): row for row in arpent("pages", site.url, "--json", *options).json}


def assert_refused(result, *words):
    """Exit 2, and one line that holds these words."""
    assert (result.code, result.out) == (2, ""), result
    assert len(result.err.splitlines()) == 1, result.err
    assert "a bug in arpent" not in result.err
    assert all(word in result.err for word in words), result.err


class Stall:
    """Holds back the answer for a path until it is lifted."""

    def __init__(self, site, path):
        self.reached, self._lifted = threading.Event(), threading.Event()
        self._answer, site[path] = site[path], self

    def __call__(self, request):
        self.reached.set()
        self._lifted.wait(180)
        return self._answer

    def lift(self):
        self._lifted.set()
