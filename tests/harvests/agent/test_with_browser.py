from support.applications import TOPICS, application, browser_processes, shell
from support.models import call, storefront
from support.web import HANG_UP, anchors


def test_it_sees_what_scripts_draw_and_a_bad_page_ends_only_its_product(
    browser, web, model, arpent, monkeypatch, tmp_path
):
    def crash(request):
        for process in list(browser_processes("renderer")):
            process.kill()
        return HANG_UP

    def lose_patience(request):
        monkeypatch.setattr("arpent.core.limits.BROWSER_PATIENCE", 0.01)

    crashes, drawn, spins = (web.host(f"{name}.test") for name in ("crashes", "acme-book", "spins"))
    crashes["/docs/"], crashes["/now"] = shell("fetch('/now')"), crash
    spins["/docs/"], spins.gate = shell("while (true) {}"), lose_patience
    application(drawn)
    link = anchors({"The blue book": drawn.url})
    storefront(web, "acme")["/workshop"] = shell(f"app.innerHTML = `{link}{' and more words' * 10}`")
    model.will_for("acme.test", call("open_page", "/workshop"), call("propose_root", drawn.url), "DONE")
    model.will("NONE")
    targets = (f"{crashes.url}/docs/", "acme.test", f"{spins.url}/docs/")
    crashed, found, spun = arpent("docs", "resolve", *targets, "--jobs", 1, "--json", "--out", tmp_path).json_lines
    assert f"The blue book: {drawn.url}" in model.heard()
    assert (found["verdict"], found["pages"], found["escalation_level"]) == ("agent_recovered", len(TOPICS) + 1, 2)
    for result, said in ((crashed, "the browser crashed"), (spun, "still loading")):
        assert (result["verdict"], result["verdict_reason"]) == ("inconclusive", "needs_scripts")
        assert said in result["message"]
        assert said in arpent("docs", "log", "--product", result["product"]).out
