"""200 vendors on slow hosts, through PostgreSQL. Four workers must finish at least 3 times as fast as one."""

import asyncio
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path

from aiohttp import web
from harness import ARPENT, HERE

from arpent.db.workspace import open_workspace
from arpent.harvests.options import ResolveOptions
from arpent.jobs.actions.jobs import count_jobs, list_jobs, live_workers, queue_resolve
from arpent.jobs.models import JobState

sys.path.append(str(HERE.parent / "tests"))
from support.postgres import Postgres

VENDORS, PAGES, DELAY, JOBS, WANTED = 200, 6, 0.7, 10, 3
PATHS = ["/docs/", *(f"/docs/topic-{number}" for number in range(1, PAGES))]


async def answer(request: web.Request) -> web.Response:
    await asyncio.sleep(DELAY)
    if request.path == "/sitemap.xml":
        entries = "".join(f"<url><loc>http://{request.host}{path}</loc></url>" for path in PATHS)
        return web.Response(text=f"<urlset>{entries}</urlset>", content_type="application/xml")
    if request.path not in PATHS:
        return web.Response(status=404)
    number = PATHS.index(request.path)
    menu = "".join(f'<a href="{path}">{path}</a>' for path in PATHS)
    steps = " ".join(f"Then step{number}x{step} is run." for step in range(40))
    main = f"<h1>Topic {number}</h1><p>{steps}</p><pre><code>run --topic {number}</code></pre>"
    return web.Response(
        text=f"<title>Topic {number}</title><nav>{menu}</nav><main>{main}</main>", content_type="text/html"
    )


async def open_hosts() -> list[str]:
    """A port for each vendor, so that no two share a host's pacing."""
    runner = web.ServerRunner(web.Server(answer, access_log=None))
    await runner.setup()
    for _ in range(VENDORS):
        await web.TCPSite(runner, "127.0.0.1", 0).start()
    return [f"http://127.0.0.1:{port}/docs/" for _, port in runner.addresses]


def drain(database_url: str, vendors: list[str], count: int) -> float:
    """Seconds from queueing to the last job's end, with the workers already started."""
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        workspace = stack.enter_context(open_workspace("default", database_url=database_url))
        plain = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        plain = {name: value for name, value in plain.items() if not name.startswith("ARPENT_")}
        workers = []
        for number in range(count):
            environment = plain | {"ARPENT_DATABASE_URL": database_url, "ARPENT_HOME": str(scratch / f"{number}")}
            command = [*ARPENT, "worker", "--jobs", str(JOBS)]
            workers.append(stack.enter_context(subprocess.Popen(command, env=environment, stderr=subprocess.PIPE)))
            stack.callback(workers[-1].terminate)
        for worker in workers:
            worker.stderr.readline()
            threading.Thread(target=worker.stderr.read, daemon=True).start()
        started = time.perf_counter()
        options = ResolveOptions(scratch / "harvest", agent=False)
        queue_resolve(workspace, [(url, None) for url in vendors], options, allow_private=True)
        while any(jobs for state, jobs in count_jobs(workspace).items() if state.is_active):
            if len(live_workers(workspace)) < count:
                sys.exit("A worker died.")
            time.sleep(0.25)
        seconds = time.perf_counter() - started
        pages = sum(job.result["pages"] for job in list_jobs(workspace, [JobState.DONE]))
    print(f"  {count} x {JOBS} jobs: {seconds:6.1f} s  {pages} pages", flush=True)
    if pages != VENDORS * PAGES:
        sys.exit(f"There should be {VENDORS * PAGES} pages.")
    return seconds


loop = asyncio.new_event_loop()
urls = loop.run_until_complete(open_hosts())
threading.Thread(target=loop.run_forever, daemon=True).start()
print(f"{VENDORS} vendors whose hosts answer after {DELAY} s:")
with Postgres() as postgres:
    four, one = (drain(postgres.new_database(), urls, count) for count in (4, 1))
print(f"Four workers are {one / four:.2f} times as fast as one (wanted: {WANTED})")
sys.exit(one / four < WANTED)
