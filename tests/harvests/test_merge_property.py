"""Whatever befalls a site and the runs on it, no page is lost without proof, and one good run mends all."""

import json
import os
import signal
import sys
import time
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from support.manuals import how_to, page, resolve, saved
from support.web import HANG_UP, Answer, redirect, urlset

OUTAGES = {
    "error": Answer(status=500),
    "closed": Answer(status=401),
    "dropped": HANG_UP,
    "empty": Answer(""),
    "notice": Answer(page("Sorry", "<p>We are working on it. Please come back in a little while.</p>")),
    "sent away": redirect("/elsewhere", 302),
}
STEPS = st.tuples(
    st.lists(st.tuples(st.sampled_from(["edit", "add", "delete", "rename"]), st.integers(0, 20)), max_size=2),
    st.sampled_from([None, *OUTAGES]),
    st.sampled_from(["all", "pages", "half", "sitemap"]),
    st.sampled_from(["refresh", "resolve", "fresh", "capped", "cancelled"]),
)


class History:
    """A manual that only its sitemap names, and the texts that each of its pages has had."""

    def __init__(self, site, folder):
        self.site, self.folder, self.versions, self._numbers = site, folder, {}, count()
        site.clear()
        site[folder] = page("Guide", how_to(folder))
        for _ in range(10):
            self.change("add", 0)

    def change(self, kind, choice):
        paths, number = list(self.versions), next(self._numbers)
        new, chosen = f"{self.folder}topic{number}x", paths[choice % len(paths)] if paths else None
        if kind in ("add", "edit"):
            path, mark = new if kind == "add" else chosen, f"edition{number}x"
            self.site[path] = page(f"Chapter {path}", f"{how_to(path)}<p>{mark}</p>")
            self.versions.setdefault(path, []).append(mark)
        elif kind == "rename":
            self.site[new], self.site[chosen] = self.site[chosen], redirect(new)
            self.versions[new] = self.versions.pop(chosen)
        elif len(paths) > 9:
            del self.site[chosen], self.versions[chosen]
        self.site["/sitemap.xml"] = urlset(self.site.url + path for path in (self.folder, *self.versions))

    def break_down(self, outage, extent, *, interrupt):
        pages = list(self.versions)
        hit = {"all": list(self.site), "pages": pages, "half": pages[:6], "sitemap": ["/sitemap.xml"]}[extent]
        requests = count()

        def gate(request):
            if interrupt and next(requests) == 7:
                os.kill(os.getpid(), signal.SIGINT)
                time.sleep(0.3)  # so that the run does not end before it hears
            return OUTAGES.get(outage) if request.path in hit else None

        self.site.gate = gate

    def has_a_real_text(self, url, markdown):
        return any(mark in markdown for mark in self.versions.get(url.removeprefix(self.site.url), ()))


@pytest.mark.usefixtures("quick_retries")
@settings(max_examples=4, suppress_health_check=list(HealthCheck))
@given(st.lists(STEPS, min_size=2, max_size=4))
@example([([("delete", 3)], "notice", "half", "cancelled"), ([("edit", 8)], None, "all", "resolve")])
def test_no_page_is_lost_without_proof_and_one_good_run_equals_a_fresh_start(
    site, arpent, tmp_path_factory, monkeypatch, steps
):
    def start_afresh():
        scratch = tmp_path_factory.mktemp("history")
        monkeypatch.setenv("ARPENT_HOME", str(scratch / "home"))
        return scratch / "out", resolve(arpent, scratch / "out", target)[0]

    monkeypatch.setattr(os, "_exit", sys.exit)  # as an interrupted command ends
    site.gate, history, target = None, History(site, "/docs/"), f"{site.url}/docs/"
    out, result = start_afresh()
    for changes, outage, extent, kind in steps:
        before = saved(result)
        for change in changes:
            history.change(*change)
        history.break_down(outage, extent, interrupt=kind == "cancelled")
        if kind == "refresh":
            arpent("docs", "refresh", "--no-agent", "--json")
        else:
            resolve(arpent, out, target, *{"fresh": ["--fresh"], "capped": ["--max-pages", 4]}.get(kind, []))
        result = json.loads((Path(result["folder"]) / "status.json").read_text())
        after = saved(result)
        for url in before:
            if history.has_a_real_text(url, before[url]):
                assert history.has_a_real_text(url, after.get(url, "")), url
        assert result["verdict"] != "ok" or 10 * result["pages_kept"] <= result["pages"]

    site.gate = None
    mended = arpent("docs", "refresh", "--no-agent", "--json").json
    assert (mended["verdict"], mended["pages_kept"]) == ("ok", 0)
    assert saved(mended) == saved(start_afresh()[1])
