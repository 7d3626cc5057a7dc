"""The environment that keeps a test or a fixture on loopback and out of the user's own data."""

import os
import shutil

import pytest

from arpent.http.browser.chromium import Chromium
from arpent.http.browser.programs import find_browser

_NOWHERE = "http://127.0.0.1:9"
_SAFE = {
    "ARPENT_WIKIDATA_URL": f"{_NOWHERE}/w/api.php",
    "ARPENT_PACKAGES_URL": _NOWHERE,
    "ARPENT_GITHUB_ARCHIVES_URL": _NOWHERE,
    "ARPENT_SEARCH_CONSOLE_URL": _NOWHERE,
    "ARPENT_CRUX_URL": _NOWHERE,
    "ARPENT_CRAWLER_RANGES_URL": "off",
    "ARPENT_BROWSER": "off",
    "ARPENT_EMBEDDINGS": "off",
    "ARPENT_WORDS_MIN": "0",  # or every page of a test would be thin
}


def make_safe(patch, home):
    for name in list(os.environ):
        if name.startswith("ARPENT_") or name.lower().endswith("_proxy") or name == "GOOGLE_APPLICATION_CREDENTIALS":
            patch.delenv(name)
    for name, value in {**_SAFE, "ARPENT_HOME": str(home)}.items():
        patch.setenv(name, value)


def quickest_browser():
    """Chromium's headless shell, which takes a third of the CPU, or else the usual browser."""
    if lack := Chromium(None).lack:
        pytest.skip(f"There is no browser: {lack}")
    return shutil.which("chromium-headless-shell") or find_browser(None)
