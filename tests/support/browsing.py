"""Driving the app in Chromium, and reading what it shows."""

from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from support.environment import quickest_browser

from arpent.http.browser.chromium import FEATURES_OFF

AXE = Axe().axe_script
PATIENCE = 90_000
expect.set_options(timeout=PATIENCE)


@contextmanager
def launched():
    options = {"executable_path": quickest_browser(), "args": [FEATURES_OFF, "--disable-gpu"]}
    with sync_playwright() as playwright, playwright.chromium.launch(**options) as browser:
        yield browser


def accessible(page):
    page.evaluate(AXE)
    # Only the violations cross to Python: the other results are a hundred times as large.
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then(results => results.violations)")
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], [node["html"] for node in each["nodes"]][:3]) for each in serious] == [], page.url


def press(within, name):
    """A new page shows before its script has loaded, so that is waited for."""
    control = within.get_by_role("button", name=name).or_(within.get_by_role("link", name=name)).first
    control.click()
    control.page.wait_for_load_state()


def rows(page):
    return page.locator("main tbody tr")
