import asyncio
import json
import os
import resource
import signal
import time

import psutil
import pytest
from support.jobs import until

from arpent.crawler.parsers import ParseFailed, Parsers


@pytest.fixture(scope="module")
def parsing():
    """In real processes."""


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    monkeypatch.setattr("arpent.crawler.parsers._MOST_PROCESSES", 1)


@pytest.mark.parametrize(
    ("call", "cause"), [((os._exit, 1), "died"), ((time.sleep, 600), "took over 4 s"), ((int, "x"), "a bug in arpent")]
)
def test_a_call_that_dies_hangs_or_raises_costs_that_call_only(call, cause):
    async def three_calls():
        async with Parsers(seconds=4 if "took" in cause else 60) as parsers:
            calls = parsers.call(os.getpid), parsers.call(*call), parsers.call(os.getpid)
            return await asyncio.gather(*calls, return_exceptions=True)

    before, failure, after = asyncio.run(three_calls())
    assert isinstance(failure, ParseFailed) and cause in str(failure)
    assert not psutil.pid_exists(before) and not psutil.pid_exists(after)


@pytest.mark.parametrize(("call", "frame"), [((json.loads, "{"), "decoder.py"), ((os.abort,), "parser_process.py")])
def test_a_crash_reaches_the_log_with_its_traceback(call, frame, caplog):
    async def crash():
        async with Parsers() as parsers:
            await parsers.call(resource.setrlimit, resource.RLIMIT_CORE, (0, 0))
            await parsers.call(*call)

    with pytest.raises(ParseFailed):
        asyncio.run(crash())
    assert "most recent call" in caplog.text and frame in caplog.text


def test_a_process_that_dies_while_idle_costs_nothing():
    async def call_after_a_kill():
        async with Parsers() as parsers:
            process = await parsers.call(os.getpid)
            os.kill(process, signal.SIGKILL)
            await asyncio.to_thread(until, lambda: not psutil.pid_exists(process))
            await asyncio.sleep(0.01)  # for the loop to read the end of its pipe
            return await parsers.call(len, b"x" * 1_000_000)

    assert asyncio.run(call_after_a_kill()) == 1_000_000


def test_a_page_that_kills_its_parser_is_a_row_that_says_so(arpent, site, monkeypatch):
    call = Parsers.call

    async def fatal_for_one(self, function, reply, *rest):
        return await call(self, *((os._exit, 1) if reply.url.endswith("/fatal") else (function, reply, *rest)))

    monkeypatch.setattr(Parsers, "call", fatal_for_one)
    site.page("/", ["/fatal", "/a"]), site.page("/fatal"), site.page("/a")
    summary = arpent("audit", site.url, "--json").json
    assert (summary["pages"], summary["indexable"], summary["issues"]) == (3, 2, {})
    assert "could not parse 1 page" in summary["warnings"][0]
