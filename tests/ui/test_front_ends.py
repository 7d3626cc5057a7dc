import asyncio
import os
import pty
import re
import shlex
import subprocess
import sys
from contextlib import suppress

import pytest
import typer

import arpent as library
from arpent.ui.cli.main import app


def test_the_demo_ends_with_commands_that_work(arpent, proxied):
    result = arpent("demo")
    advised = re.findall(r"^  \w+ +(\d+) pages? .* \[(\w+)\]$", result.out, re.MULTILINE)
    command = re.search(r"arpent (pages \S+ --cause) ", result.out)[1]
    assert result.code == 0 and advised and "\x1b" not in result.out + result.err
    for count, id in advised:
        assert len(arpent(*shlex.split(command), id, "--json").json) == int(count)
    assert all({"id", "severity", "advice"} <= set(rule) for rule in arpent("rules", "--format", "json").json)


def test_the_help_lists_each_command_once_and_a_guess_leads_to_the_real_one(arpent):
    listed = re.findall(r"^  ([a-z]+)  ", arpent("--help").out, re.MULTILINE)
    assert sorted(listed) == sorted(typer.main.get_command(app).commands)
    guessed = arpent("harvest", "acme.test")
    assert guessed.code == 2 and "Did you mean 'docs resolve'?" in guessed.err


def test_the_demo_resolves_vendors_to_different_verdicts(arpent, proxied):
    products = arpent("demo", "--json").json["products"]

    assert [(each["verdict"], each["pages"]) for each in products] == [
        ("ok", 7),
        ("ok", 6),
        ("waf_403", 0),
        ("login_required", 0),
        ("truly_empty", 0),
    ]


def test_the_python_api_resolves_a_manual(site, tmp_path):
    paths = [f"/docs/{name}" for name in ("", "install", "usage", "limits", "errors")]
    for path in paths:
        site.page(path, paths, body=f"<pre>tool {path}</pre>")

    (result,) = library.resolve(f"{site.url}/docs/", out=tmp_path / "out")

    assert (result.verdict, result.pages) == ("ok", 5)
    assert len(list((tmp_path / "out").rglob("*.md"))) == 5


def test_a_terminal_gets_a_progress_bar_and_the_json_stays_clean(arpent, site):
    site.page("/", ["/a", "/b"])
    screen, terminal = pty.openpty()
    with arpent.start("audit", site.url, "--json", stderr=terminal, env=os.environ | {"TERM": "xterm"}) as running:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # how Linux says that the other end is closed
            while part := os.read(screen, 4096):
                shown += part
        os.close(screen)
        printed = running.stdout.read()
    assert b"3/3" in shown and printed.startswith("{") and "\x1b" not in printed


@pytest.mark.parametrize("inside_a_loop", [False, True])
def test_the_python_api(site, tmp_path, home, inside_a_loop):
    site.page("/", ["/gone"])

    def audit():
        return library.audit(site.url, exclude="/private/*", home=tmp_path / "own")

    async def in_a_loop():
        return audit()

    summary = asyncio.run(in_a_loop()) if inside_a_loop else audit()

    assert isinstance(summary, library.AuditSummary) and (summary.pages, summary.errors) == (2, 1)
    assert [page.status for page in library.pages(site.url, issue="error", home=tmp_path / "own")] == [404]
    assert not home.exists()
    with pytest.raises(library.ArpentError, match="has not been audited"):
        library.pages(site.url)


@pytest.mark.parametrize(("command", "needed"), [("--help", set()), ("sites", {"sqlalchemy", "pydantic"})])
def test_help_and_listings_import_nothing_heavy(arpent, command, needed):
    arpent("sites")  # the first use migrates
    ran = subprocess.run([sys.executable, "-X", "importtime", "-m", "arpent", command], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    heavy = {"aiohttp", "alembic", "lxml", "pydantic", "selectolax", "sqlalchemy", "w3lib", "xlsxwriter"}
    assert ran.returncode == 0 and "typer" in imported and imported & heavy <= needed
