"""Finds a browser that Playwright can drive: its own, or else one that the system has."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from platformdirs import user_cache_path

_NAMES = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "msedge"),
    *(f"/Applications/{name}.app/Contents/MacOS/{name}" for name in ("Chromium", "Google Chrome", "Microsoft Edge")),
)
# On Windows a browser is not on the PATH, but under one of these folders.
_WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS_PROGRAMS = ("Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe")
_PLAYWRIGHT_PROGRAMS = ("chrome", "chrome.exe", "*.app/Contents/MacOS/*", "chrome-headless-shell*")


def find_browser(setting: str | None) -> str | None:
    """Gives the path of the program that `setting` names, or else of the first that is installed."""
    candidates = [setting] if setting else (*_of_playwright(), *_NAMES, *_on_windows())
    return next(filter(None, map(shutil.which, candidates)), None)


def _of_playwright() -> Iterator[str]:
    """Lists what `playwright install` has downloaded, the newest first."""
    default = user_cache_path("ms-playwright", appauthor=False, opinion=False)
    root = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or default)
    builds = (marker.parent for marker in root.glob("chromium*-[0-9]*/INSTALLATION_COMPLETE"))
    for build in sorted(builds, key=lambda build: build.name.rpartition("-")[2].zfill(9), reverse=True):
        for program in _PLAYWRIGHT_PROGRAMS:
            yield from map(str, build.glob(f"chrome-*/{program}"))


def _on_windows() -> Iterator[str]:
    folders = [os.environ[name] for name in _WINDOWS_FOLDERS if name in os.environ]
    return (str(Path(folder, program)) for program in _WINDOWS_PROGRAMS for folder in folders)
