import pytest
from support.fetching import fetch, fetch_all, html_response
from support.web import Answer, redirect

from arpent.core.responses import Hop
from arpent.http.redirects import redirect_of


def refresh(content):
    return f'<meta http-equiv="refresh" content="{content}">'


@pytest.mark.parametrize(
    ("html", "target"),
    [
        (refresh("0;url=/new"), "/new"),
        (refresh(" 0.0 , URL = 'new?a=1&amp;b=2' "), "/dir/new?a=1&b=2"),
        ("<META CONTENT='0; /new' HTTP-EQUIV=REFRESH>", "/new"),
        ('<base href="/other/">' + refresh("0;url=new"), "/other/new"),
        (refresh("5;url=/new"), None),
        (refresh("0"), None),
        (refresh("0;url="), None),
        (refresh("0;url=#top"), None),
        (refresh("0;url=javascript:go()"), None),
        (f"<noscript>{refresh('0;url=/new')}</noscript>", None),
        (f"<!-- {refresh('0;url=/new')} -->", None),
        (f"<script>'{refresh('0;url=/new')}'</script>", None),
    ],
)
def test_only_an_immediate_meta_refresh_is_a_redirect(html, target):
    found = redirect_of(html_response(html))
    assert (found and found[0]) == (target and f"https://a.test{target}")


def test_each_hop_is_recorded_with_its_status(site):
    site.update({"/a": redirect("b#part", 302), "/b": refresh("0;url=/c"), "/c": redirect("/d", 308), "/e": "end"})
    site["/d"] = Answer(headers={"Refresh": "0; url=/e"})
    reply = fetch(site, "/a")
    assert (reply.url, reply.final_url, reply.body) == (f"{site.url}/a", f"{site.url}/e", b"end")
    hops = {"/a": 302, "/b": 200, "/c": 308, "/d": 200}
    assert reply.redirects == tuple(Hop(site.url + path, status) for path, status in hops.items())


def test_ten_redirects_are_followed_and_no_more(site):
    site.update({f"/{n}": redirect(f"/{n - 1}") for n in range(1, 12)} | {"/0": "end"})
    site.update({"/ping": redirect("/pong"), "/pong": refresh("0;url=/ping")})
    ten, eleven, loop = fetch_all(site, ["/10", "/11", "/ping"])
    assert (ten.status, len(ten.redirects)) == (200, 10)
    assert eleven.failure == loop.failure == "redirect_loop"


def test_cookies_are_kept_across_hops(site):
    bounce = redirect("/", 302, **{"Set-Cookie": "seen=a=b"})
    site["/"] = lambda request: "in" if request.headers["Cookie"] == "seen=a=b" else bounce
    assert fetch(site).body == b"in"


def test_a_location_that_is_odd_costs_no_more_than_its_page(site):
    site.update({"/none": Answer(status=302), "/app": redirect("app://open"), "/broken": redirect("http://[")})
    site.update({"/latin": redirect("/th\xe9"), "/utf": redirect("/thé".encode().decode("latin-1"))})
    replies = fetch_all(site, ["/none", "/app", "/broken", "/latin", "/utf"])
    assert [reply.status for reply in replies[:3]] == [302, 301, 301]
    assert [reply.final_url.removeprefix(site.url) for reply in replies[3:]] == ["/th%E9", "/th%C3%A9"]
