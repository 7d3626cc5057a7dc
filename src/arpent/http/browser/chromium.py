"""The Chromium process that a batch shares: found, started when first needed, and started again after a crash."""

import asyncio
import os
from collections.abc import Awaitable
from contextlib import suppress
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Self
from weakref import WeakSet

from arpent.core import limits
from arpent.core.messages import Message, both
from arpent.core.text import one_line
from arpent.http.browser.programs import find_browser

if TYPE_CHECKING:
    from playwright.async_api import Browser, Playwright

# What the relay does not answer goes nowhere: all is sent to a proxy, and no name or address resolves, not even its.
_NO_NETWORK = ("--proxy-server=http://nowhere.invalid", "--host-resolver-rules=MAP * ~NOTFOUND")
_GATEWAY_ONLY = ("--proxy-server=http://127.0.0.1:{port}", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
_NO_WAY_ROUND = (
    "--proxy-bypass-list=<-loopback>",
    "--disable-quic",
    # WebRTC's UDP heeds neither. Chrome reads the first switch, and its headless shell the second.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
# Even unseen, each window would load its toolbar and address bar as web pages, for over a second of CPU.
_WINDOW_FEATURES = "InitialWebUI PreloadTopChromeWebUI WebUIOmniboxAimPopup WebUIOmniboxFullPopup WebUIOmniboxPopup"
# Chromium heeds only the last such switch, so ours repeats what Playwright's turns off. A test compares the two.
_PLAYWRIGHTS_FEATURES = """
    AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose
    HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay MediaRouter NetworkTimeServiceQuerying OptimizationHints
    PaintHolding PreconnectToSearch SuppressFullscreenFromUnfocusedView TcpPortRandomizationWin
    ThirdPartyStoragePartitioning msEdgeUpdateLaunchServicesPreferredVersion msForceBrowserSignIn
"""
FEATURES_OFF = "--disable-features=" + ",".join(_PLAYWRIGHTS_FEATURES.split() + _WINDOW_FEATURES.split())
_HEAP = "--js-flags=--max-old-space-size={mib}"
_START_SECONDS = 60.0
_ANSWER_SECONDS = 15.0
_CLOSE_SECONDS = 5.0
_FAILED_STARTS = 2  # in a row


class CannotStart(Exception):
    """Takes the message that says why."""


class Chromium:
    def __init__(self, setting: str | None, gateway: int | None = None) -> None:
        """`setting` is a program's name or path, `off`, or None for the usual names. `gateway` is its port."""
        self._network = [each.format(port=gateway) for each in _GATEWAY_ONLY] if gateway else _NO_NETWORK
        self.pages = asyncio.Semaphore(limits.BROWSER_PAGES)
        self._setting = setting
        self._driver: Playwright | None = None
        self._starting: asyncio.Task[Browser | str] | None = None
        self._failed_starts = 0
        self._dead: WeakSet[Browser] = WeakSet()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._starting:
            await self._starting  # one that was cancelled half way could not be stopped
            await self._stop()

    @cached_property
    def lack(self) -> str:
        """What the user must do to have a browser. Empty if there is one."""
        if self._setting == "off":
            return Message("unset ARPENT_BROWSER, which is off")
        package = "" if find_spec("playwright") else Message("run `pip install 'arpent[browser]'`")
        if self._program:
            return package
        if self._setting:
            program = Message("correct ARPENT_BROWSER, since {name} is not a program", name=self._setting)
        else:
            program = Message("install Chromium or Chrome on PATH, or name it in ARPENT_BROWSER")
        return both(package, program)

    @cached_property
    def _program(self) -> str | None:
        return find_browser(self._setting)

    async def running(self) -> "Browser":
        if self._starting is None or (self._starting.done() and self._should_restart(self._starting.result())):
            self._starting = asyncio.create_task(self._start())
        started = await asyncio.shield(self._starting)
        if isinstance(started, str):
            raise CannotStart(started)
        return started

    async def has_died(self, browser: "Browser") -> bool:
        """Probes the browser, which Playwright still calls connected when it hangs or its driver is gone."""
        from playwright.async_api import Error

        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                await (await browser.new_browser_cdp_session()).detach()
        except (Error, OSError):
            self._dead.add(browser)
        return browser in self._dead

    def _should_restart(self, started: "Browser | str") -> bool:
        if isinstance(started, str):
            return self._failed_starts < _FAILED_STARTS
        return started in self._dead or not started.is_connected()

    async def _start(self) -> "Browser | str":
        if self.lack:
            return Message("there is no browser: {remedy}", remedy=self.lack)
        from playwright.async_api import async_playwright

        await self._stop()
        try:
            async with asyncio.timeout(_START_SECONDS):
                self._driver = await async_playwright().start()
                browser = await self._driver.chromium.launch(
                    executable_path=self._program,
                    args=[*self._network, *_NO_WAY_ROUND, FEATURES_OFF, _HEAP.format(mib=limits.BROWSER_HEAP_MIB)],
                    ignore_default_args=["--disable-popup-blocking"],
                    chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),  # it refuses one to root
                    handle_sigint=False,
                )
        except Exception as error:  # noqa: BLE001 (Playwright raises it bare when its driver dies at once)
            self._failed_starts += 1
            return Message("{program} does not start: {cause}", program=self._program, cause=_cause_in(str(error)))
        self._failed_starts = 0
        return browser

    async def _stop(self) -> None:
        """Stops Playwright's driver, which ends Chromium when its input closes, and so also when arpent is killed."""
        driver, self._driver = self._driver, None
        if driver:
            await closed(driver.stop())


async def closed(closing: Awaitable[None]) -> None:
    """Waits for something to close, which may have crashed, or may hang."""
    from playwright.async_api import Error

    with suppress(Error, OSError):
        async with asyncio.timeout(_CLOSE_SECONDS):
            await closing


def _cause_in(report: str) -> str:
    """Picks the cause out of Playwright's log, in which the program's own last words say most."""
    if "sandbox" in report.lower().replace("--no-sandbox", ""):
        return Message("this system gives it no sandbox")
    said = [line.partition("[err]")[2] for line in report.splitlines() if "[err]" in line]
    return one_line(said[-1] if said else report.partition("\n")[0])[:200] or Message("it gives no answer")
