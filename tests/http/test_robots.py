import random

import pytest
from support.fetching import fetch, fetch_all, in_turn
from support.web import HANG_UP, Answer, redirect, text

from arpent.core import limits
from arpent.core.responses import Response
from arpent.http.robots import read_robots

URL = "https://a.test/robots.txt"
FORBID = text("User-agent: *\nDisallow: /private\n")


def robots(body):
    return read_robots(Response(URL, URL, 200, body=body.encode() if isinstance(body, str) else body))


@pytest.mark.parametrize(
    ("body", "allowed", "forbidden"),
    [
        ("\ufeffUser-agent: *\nDisallow: /a", "/b", "/a"),
        ("USER-AGENT : * # all\rDISALLOW : /a # no\r", "/A", "/ab"),
        ("User-agent: *\nDisallow: /a\nAllow: /a/b", "/a/b", "/a/c"),
        ("User-agent: *\nDisallow: /a\nAllow: /a\nDisallow: /b", "/a", "/b"),
        ("User-agent: *\nDisallow: /*.pdf$", "/x.pdf?v=1", "/a/x.pdf"),
        ("User-agent: *\nDisallow: /*?sort=", "/a", "/a?sort=1"),
        ("User-agent: *\nDisallow:\n\nDisallow: /thé", "/the", "/th%C3%A9"),
        ("User-agent: *\nDisallow: /a\nUser-agent: Arpent\nDisallow: /b", "/a", "/b"),
        ("User-agent: *\nDisallow: /a\nUser-agent: arpent/1.0\nDisallow: /b", "/a", "/b"),
        (
            "User-agent: arp\nUser-agent: arpent-x\nUser-agent: Mozilla\nDisallow: /a\nUser-agent: *\nDisallow: /b",
            "/a",
            "/b",
        ),
        ("User-agent: arpent\nDisallow: /c\nUser-agent: x\nDisallow: /a\nUser-agent: arpent\nDisallow: /b", "/a", "/b"),
        ("User-agent: arpent\n\nUser-agent: x\nDisallow: /b", "/a", "/b"),
        ("Disallow: /a\nUser-agent: *\nSitemap: /s.xml\nDisallow: /b", "/a", "/b"),
        (b"# \xff\xfe\nUser-agent: *\nDisallow: /b", "/a", "/b"),
        ("User-agent: *\nDisallow: /\nAllow: /index.html", "/index.html", "/"),
        ("User-agent: *\rDisallow: /\rAllow: /a/index.html # b\rAllow: /b/", "/b/", "/a/"),
        ("User-agent: *\n# was:\u2028Disallow: /a\nDisallow: /b", "/a", "/b"),
        ("User-agent: *\nDisallow: /", "/robots.txt", "/a/robots.txt"),
        ("User-agent: *\nDisallow: /b\nUser-agent: x\nDisallow: /a\nUser-agent: *\nDisallow: /c", "/a", "/b"),
        ("User-agent: *\nSitemap: /s.xml\nUser-agent: x\nDisallow: /b", "/a", "/b"),
        ("User-agent: *\nDisallow: /b\nCrawl-delay: 1\nUser-agent: x\nDisallow: /", "/a", "/b"),
        ("User agent *\nDissalow /b:c", "/b", "/b:c"),
        ("User-agent: *\nDisallow: /*?\nAllow: /abc", "/abc?x", "/ab?x"),
        ("User-agent: *\nAllow: /*?\nDisallow: /a\nDisallow: /abc", "/ab?x", "/abc?x"),
        ("User-agent: *\nDisallow: /\nAllow: /a$", "/a", "/a$b"),
        ("User-agent: *\nDisallow: /*ab*b$", "/ab", "/abxbb"),
        ("User-agent: *\nDisallow: /*?", "/a%3Fb", "/a?"),
        ("User-agent: *\nDisallow: /a/b", "/a%2Fb", "/%61/%62"),
        ("User-agent: *\nDisallow: /caf%e9", "/caf%E8", "/caf%E9"),
        ("User-agent: *\nDisallow: /a-%2A", "/a-b", "/a-*"),
        ("User-agent: *\nDisallow: /a-%24", "/a-", "/a-$"),
        ("User-agent: *\nDisallow: /go?to=https://b.test", "/go?to=b", "/go?to=https%3A%2F%2Fb.test"),
        ("User-agent: *\nDisallow: /go?to=https%3A%2F%2Fb.test", "/go?to=b", "/go?to=https://b.test"),
        ("User-agent: *\nDisallow: /*/cart", "/in?to=%2Fcart", "/in?to=/cart"),
        ("User-agent: *\nDisallow: /" + "*a" * 30 + "*b", "/" + "a" * 90, "/" + "a" * 30 + "b"),
    ],
)
def test_groups_and_rules(body, allowed, forbidden):
    assert robots(body).refusal(f"https://a.test{allowed}") is None
    assert robots(body).refusal(f"https://a.test{forbidden}").failure == "robots"


@pytest.mark.parametrize("line", ["Crawl-delay: 1", "Content-Signal: search=yes"])
def test_a_line_outside_the_rfc_ends_a_group(line):
    assert robots(f"User-agent: *\n{line}\nUser-agent: x\nDisallow: /").refusal("https://a.test/a") is None


def test_our_own_group_replaces_the_common_one_even_when_empty():
    read = robots("User-agent: *\nDisallow: /\nCrawl-delay: 5\nUser-agent: arpent")
    assert read.refusal("https://a.test/a") is None and read.delay == 0


def test_no_file_makes_the_reader_raise():
    fields = ["User-agent", "Disallow", "Allow", "Crawl-delay", "Request-rate", "Visit-time", "Sitemap", "Host", ""]
    values = ["*", "arpent", "/", "//[", "http://[", "$", "%", "%zz", "-1", "nan", "1/0", "9", "\0", "é", "?", "-", " "]
    chance = random.Random(1)
    for _ in range(500):
        lines = (f"{chance.choice(fields)}: {''.join(chance.choices(values, k=3))}" for _ in range(6))
        read = robots("User-agent: *\n" + "\n".join(lines))
        refusal = read.refusal("https://a.test//[x]%?%")
        assert read.delay >= 0 and (refusal is None or refusal.failure == "robots")


@pytest.mark.parametrize(
    "answer", [Answer(status=401), Answer(status=403), Answer(status=404), redirect("/robots.txt")]
)
def test_no_file_allows_everything(site, answer):
    site.update({"/robots.txt": answer, "/private": "here"})
    assert fetch(site, "/private").status == 200


@pytest.mark.parametrize(("answer", "cause"), [(Answer(status=500), "HTTP 500"), (HANG_UP, "closed the connection")])
def test_a_server_error_or_no_answer_forbids_everything(site, quick_retries, answer, cause):
    site["/robots.txt"] = answer
    response = fetch(site, "/page")
    assert response.status == 0 and cause in response.detail
    assert set(site.paths) == {"/robots.txt"}


def test_it_is_read_once_through_a_429_and_redirects(site):
    site["/robots.txt"] = in_turn(Answer(status=429, headers={"Retry-After": "0"}), redirect("/rules"))
    site.update({"/rules": FORBID, "/open": "here", "/door": redirect("/private")})
    responses = fetch_all(site, ["/private", "/open", "/door"])
    assert [(response.status, response.failure) for response in responses] == [
        (0, "robots"),
        (200, None),
        (0, "robots"),
    ]
    assert site.paths.count("/rules") == 1 and "/private" not in site.paths


@pytest.mark.parametrize("end", ["\n", "\r"])
def test_a_rule_that_the_size_limit_cuts_is_dropped(site, end):
    start = f"User-agent: *{end}Disallow: /private{end}"
    site["/robots.txt"] = text(start.ljust(limits.ROBOTS_BYTES - len("\nDisallow: /"), "#") + f"{end}Disallow: /other")
    assert [response.status for response in fetch_all(site, ["/private", "/open"])] == [0, 404]


def test_crawl_delay_spaces_the_requests(site):
    site["/robots.txt"] = text("User-agent: *\nCrawl-delay: 0.1")
    fetch_all(site, ["/a", "/b", "/c", "/d"])
    assert site.requests[-1].at - site.requests[0].at >= 0.3


def test_read_the_docs_gets_under_four_requests_a_second():
    hosted, headers = "https://tea.readthedocs.io/robots.txt", {"x-rtd-project": "tea"}
    assert read_robots(Response(hosted, hosted, 404)).delay > 1 / 4
    assert read_robots(Response(URL, URL, 200, headers)).delay > 1 / 4
    assert read_robots(Response(URL, URL, 200, headers, b"User-agent: *\nCrawl-delay: 2")).delay == 2
    assert robots("").delay == 0


def test_a_crawl_delay_beyond_the_budget_is_given_up_on(site):
    site["/robots.txt"] = text("User-agent: *\nCrawl-delay: 86400")
    response = fetch(site)
    assert response.gave_up and response.failure == "robots" and "86,400 s" in response.detail


def test_the_owner_ignores_only_the_file_of_that_site(proxied):
    own, other = proxied.host("own.test"), proxied.host("other.test")
    own.update({"/robots.txt": FORBID, "/private": redirect(f"{other.url}/private")})
    other["/robots.txt"] = FORBID
    response = fetch(own, "/private", ignore_own_robots=True)
    assert (response.final_url, response.failure) == (f"{other.url}/private", "robots")


@pytest.mark.parametrize(
    ("file", "google", "ours"),
    [
        ("User-agent: Googlebot\nDisallow: /a\n\nUser-agent: *\nAllow: /", True, False),
        ("User-agent: googlebot/2.1\nAllow: /\nUser-agent: *\nDisallow: /a", False, True),
        ("User-agent: Googlebot-Image\nDisallow: /", False, False),
        ("User-agent: *\nCrawl-delay: 1\nUser-agent: x\nDisallow: /", True, False),
        ("User-agent: Googlebot\nDisallow:\nUser-agent: x\nDisallow: /", False, False),
        ("User-agent: arpent\nDisallow: /", False, True),
    ],
)
def test_googlebot_has_its_own_group_which_only_a_rule_ends(file, google, ours):
    read = robots(file)
    assert (read.blocks_googlebot("https://a.test/a"), read.refusal("https://a.test/a") is not None) == (google, ours)


@pytest.mark.parametrize(
    ("value", "url"),
    [
        ("shop.example/two.xml", "https://shop.example/two.xml"),
        ("127.0.0.1:8000/two.xml", "https://127.0.0.1:8000/two.xml"),
        ("two.xml", "https://a.test/two.xml"),
        ("maps/two.xml", "https://a.test/maps/two.xml"),
        ("v1.2/two.xml", "https://a.test/v1.2/two.xml"),
    ],
)
def test_a_sitemap_with_no_scheme_may_name_a_host(value, url):
    assert robots(f"Sitemap: {value}").sitemaps == (url,)
