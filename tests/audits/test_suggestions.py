"""Suggested links and redirects, and their rules in the real nginx and Apache."""

import http.client
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

import pytest
from support.jobs import until
from support.keywords import Journal
from support.web import Answer, urlset

from arpent.audits.models.suggestions import Server, SuggestedRedirect
from arpent.audits.suggestions.server_rules import apache_rule, nginx_rule, rule_lines

BREW = "Grind the beans coarse, steep them in cold water overnight, and strain the concentrate through paper."


@pytest.fixture(params=["words", "meaning"])
def journal(request, arpent, site, tmp_path):
    if request.param == "meaning":
        request.getfixturevalue("encoder")
    return Journal(arpent, site, tmp_path)


def suggest(journal, what, *options):
    return journal.arpent("suggest", what, journal.url, *options)


def test_links_come_from_related_pages_that_name_the_target_without_a_link(journal):
    orphan = journal.article("/cold-brew", "Cold brew", BREW, linked=False)
    journal.site["/sitemap.xml"] = urlset([orphan])
    journal.article("/iced", "Iced coffee", "Pour Cold Brew, or hot coffee from fresh beans, over ice and water.")
    journal.article("/summer", "Summer coffee", 'We like cold brew from good beans: <a href="/old-brew">see how</a>.')
    journal.site["/old-brew"] = Answer(status=301, headers={"Location": "/iced"})
    journal.article("/linked", "Coffee at night", 'Cold brew is no <a href="/old-brew">chilled</a> iced coffee.')
    journal.article("/apart", "Coffee in winter", "When it is cold, brew the beans in hot water.")
    journal.article("/hidden", "Drafts", 'Our cold brew beans.<meta name="robots" content="noindex">')
    journal.audit()
    rows = suggest(journal, "links", "--json").json
    found = {(row["source"].removeprefix(journal.url), row["target"].removeprefix(journal.url)): row for row in rows}
    assert set(found) >= {("/iced", "/cold-brew"), ("/summer", "/cold-brew")}
    assert not set(found) & {("/apart", "/cold-brew"), ("/hidden", "/cold-brew"), ("/linked", "/iced")}
    assert found["/iced", "/cold-brew"]["anchor"] == "Cold Brew" and "No page links" in rows[0]["reason"]
    assert suggest(journal, "links", "--to", "/sourdough", "--json").json == []
    assert suggest(journal, "links", "--to", "/hidden").code == 2


def test_a_dead_address_leads_to_the_closest_page_or_to_none(journal, quick_retries):
    journal.article("/p/17", "Overnight coffee", BREW)
    journal.article("/jobs", "Work with us", "We are hiring an accountant for our office.")
    journal.audit()
    del journal.site["/p/17"], journal.site["/jobs"]
    journal.site["/down"] = Answer(status=503)
    links = {
        "/shop/kettles.html": "here",
        "/sourdogh": "this",
        "/n/4": "mending a puncture",
        "/x/9": "more",
        "/down": "kettles",
    }
    journal.article("/cold-brew", "Cold brew", BREW)
    journal.article("/links", "Links", "".join(f'<a href="{path}">{text}</a> ' for path, text in links.items()))
    journal.audit()
    rows = suggest(journal, "redirects", "--json").json
    assert {row["url"].removeprefix(journal.url): (row["target"] or "").removeprefix(journal.url) for row in rows} == {
        "/p/17": "/cold-brew",
        "/shop/kettles.html": "/kettles",
        "/sourdogh": "/sourdough",
        "/n/4": "/bicycles",
        "/jobs": "",
        "/x/9": "",
    }
    rules = suggest(journal, "redirects", "--format", "nginx").out
    assert f'location = "/p/17" {{ return 301 "{journal.url}/cold-brew"; }}' in rules and "/jobs" not in rules


DEAD = [
    "/old.html",
    "/th%C3%A9/vert",
    "/a%20b/%22;%7D%20return%20200;%23",
    "/$host/$%7BHOME%7D/(.*)+[x]'",
    "/line%0Abreak%5C",
    "/find?id=1&q=%22a$b",
    "/two//slashes",
    "/shared",
]
ALIVE = ["/oldxhtml", "/old.html/more", "/old.html%0A", "/find", "/find?id=1", "/two/slashes", "/shared?page=2", "/zzz"]
NGINX = """daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}
http {{ access_log off; {paths} server {{ listen 127.0.0.1:{port}; root {folder}; include {folder}/rules; }} }}"""
APACHE = """{modules}
ServerName localhost
Listen 127.0.0.1:{port}
PidFile {folder}/pid
ErrorLog {folder}/errors
DocumentRoot {folder}
Include {folder}/rules
"""


@pytest.mark.parametrize("server", Server)
def test_an_address_stays_text_in_a_real_server(server, tmp_path):
    program = shutil.which("nginx" if server is Server.NGINX else "apache2", path="/usr/sbin")
    if program is None:
        pytest.skip(f"{server} is not installed (on Debian: apt-get install nginx-light apache2-bin)")
    targets = {path: f"https://new.test/{at}/caf%C3%A9$1$host;x%251?a=%20&b=$uri" for at, path in enumerate(DEAD)}
    targets["/find?id=1&q=%22a$b"] = "https://new.test/plain"
    rows = [
        SuggestedRedirect(url, to, "", *(rule(url, to, exact=path == "/shared") for rule in (nginx_rule, apache_rule)))
        for path, to in targets.items()
        for url in (f"https://old.test{path}", f"https://www.old.test{path}")
    ]
    (tmp_path / "rules").write_text("".join(rule_lines(rows, server)))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    paths = "".join(f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    library = Path("/usr/lib/apache2/modules")
    modules = "\n".join(
        f"LoadModule {name}_module {library}/mod_{name}.so" for name in ("mpm_prefork", "authz_core", "rewrite")
    )
    template, flags = (NGINX, ["-e", "stderr", "-c"]) if server is Server.NGINX else (APACHE, ["-X", "-f"])
    (tmp_path / "conf").write_text(template.format(folder=tmp_path, port=port, paths=paths, modules=modules))

    def ask(path):
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        with suppress(ConnectionRefusedError):
            connection.request("GET", path, headers={"Connection": "close"})
            with connection.getresponse() as response:
                return response.status, unquote(response.getheader("Location", ""))
        assert running.poll() is None
        return None

    with subprocess.Popen([program, *flags, tmp_path / "conf"], start_new_session=True) as running:
        try:
            until(lambda: ask("/"))
            assert {path: ask(path) for path in DEAD} == {path: (301, unquote(to)) for path, to in targets.items()}
            assert ask("/old.html?utm_source=x")[0] == ask("/th%c3%a9/vert")[0] == 301
            assert [path for path in ALIVE if ask(path)[0] == 301] == []
        finally:
            running.kill()
