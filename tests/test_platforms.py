"""arpent installs and runs on other systems than this one, as far as can be tried here."""

import asyncio
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support.fetching import fetch
from support.manuals import Vendor, resolve

from arpent.crawler.parsers import ParseFailed, Parsers
from arpent.http import transport
from arpent.http.browser.programs import find_browser

ROOT = Path(__file__).parents[1]
OUTER_ENVIRONMENT = dict(os.environ)  # with the proxy, if any, by which this machine reaches its package index
REAL_PARSING = Parsers.call, sys.modules[Parsers.__module__]._Process.serve


def uv(*arguments):
    command = [sys.executable, "-m", "uv", *arguments, "--system-certs", "--quiet"]
    environment = OUTER_ENVIRONMENT | {"MACOSX_DEPLOYMENT_TARGET": "13.0"}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=300)
    if "Failed to fetch" in done.stderr:
        pytest.skip("The package index cannot be reached.")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("platform", ["aarch64-apple-darwin", "x86_64-pc-windows-msvc", "aarch64-manylinux_2_28"])
def test_every_dependency_has_a_wheel(platform):
    arguments = "pip compile pyproject.toml --all-extras --constraint constraints.txt --only-binary :all:"
    assert "html-to-markdown==" in uv(*arguments.split(), "--python-version", "3.11", "--python-platform", platform)


def test_the_wheel_holds_every_file_of_the_package_and_its_command(tmp_path):
    uv("build", "--wheel", "--out-dir", tmp_path)
    files = (path for path in (ROOT / "src/arpent").rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        described = {name.rpartition("/")[2]: name for name in wheel.namelist() if ".dist-info/" in name}
        assert set(wheel.namelist()) - set(described.values()) == {
            f.relative_to(ROOT / "src").as_posix() for f in files
        }
        assert b"arpent = arpent.ui.cli.main:main" in wheel.read(described["entry_points.txt"])
    assert "LICENSE" in described


@pytest.mark.parametrize(
    "program",
    [
        "playwright/chromium-1200/chrome-linux64/chrome",
        "playwright/chromium-1200/chrome-mac-arm64/Google Chrome for Testing.app/Contents/MacOS/Google Chrome",
        "playwright/chromium_headless_shell-1200/chrome-headless-shell-win64/chrome-headless-shell.exe",
        "x86/Microsoft/Edge/Application/msedge.exe",
    ],
)
def test_a_browser_is_found_where_its_installer_puts_it(program, tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path / "playwright"))
    monkeypatch.setenv("PROGRAMFILES(X86)", str(tmp_path / "x86"))
    monkeypatch.setattr("arpent.http.browser.programs._NAMES", ())
    for name in (program, "playwright/chromium-1300/chrome-linux64/chrome"):  # whose download broke off
        (tmp_path / name).parent.mkdir(parents=True)
        shutil.copy("/bin/true" if Path("/bin/true").exists() else "/usr/bin/true", tmp_path / name)
    tmp_path.joinpath(*program.split("/")[:2], "INSTALLATION_COMPLETE").touch()
    assert find_browser(None) == str(tmp_path / program)


def test_elsewhere_than_on_linux_the_systems_own_store_is_asked(web, monkeypatch):
    site = web.direct(tls=True)
    site["/"] = "here"
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", "darwin")
        context = transport._ssl_context.__wrapped__(None)
    monkeypatch.setattr(transport, "_ssl_context", lambda certificates: context)
    assert "not trusted" in fetch(site).detail
    monkeypatch.setenv("SSL_CERT_FILE", web.environment()["SSL_CERT_FILE"])  # this system's store
    assert fetch(site).body == b"here"


def test_a_loop_that_cannot_start_a_process_fails_the_call_and_does_not_hang(monkeypatch):
    async def parse():
        async with Parsers() as parsers, asyncio.timeout(20):
            await parsers.call(os.getpid)

    monkeypatch.setattr(Parsers, "call", REAL_PARSING[0])
    monkeypatch.setattr("arpent.crawler.parsers._Process.serve", REAL_PARSING[1])
    monkeypatch.setattr(asyncio.SelectorEventLoop, "subprocess_exec", asyncio.AbstractEventLoop.subprocess_exec)
    with pytest.raises(ParseFailed, match="NotImplementedError"):
        asyncio.run(parse())


@pytest.mark.usefixtures("quick_retries", "few_probes")
def test_no_folder_takes_a_name_that_windows_keeps_for_a_device(arpent, proxied, tmp_path):
    vendor = Vendor(proxied, "aux")
    vendor.manual(vendor.docs())
    for _ in range(2):
        assert resolve(arpent, tmp_path / "out", vendor.domain)[0]["verdict"] == "ok"
    assert [folder.name for folder in (tmp_path / "out").iterdir() if folder.is_dir()] == [f"_{vendor.domain}"]


def test_an_old_sqlite_is_refused_by_name(arpent, home, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 31, 1))
    result = arpent("sites")
    assert result.code == 2 and "SQLite 3.31.1" in result.err and "3.35" in result.err and not home.exists()
