"""Prints a document to PDF, in a Chromium that runs no script and reaches no network."""

import asyncio

from arpent.core.errors import InputError
from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.text import one_line
from arpent.http.browser.chromium import CannotStart, Chromium

_SECONDS = 120.0


async def print_to_pdf(html: str, browser: str | None) -> bytes:
    """`browser` is the setting that names it."""
    async with Chromium(browser) as chromium:
        if chromium.lack:
            lack = Message("A PDF needs a browser, and there is none. The report in HTML needs none.")
            raise InputError(sentences(lack, CommandHint("For a PDF, {remedy}.", remedy=chromium.lack)))
        from playwright.async_api import Error

        try:
            async with asyncio.timeout(_SECONDS):
                page = await (await chromium.running()).new_page(java_script_enabled=False, offline=True)
                await page.set_content(html)
                return await page.pdf(format="A4", print_background=True, tagged=True, outline=True)
        except (CannotStart, Error, TimeoutError) as error:
            cause = one_line(error.args[0]) if error.args else Message("it gives no answer")
            raise InputError(Message("The browser could not print the PDF: {cause}.", cause=cause)) from None
