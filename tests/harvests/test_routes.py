from support.fetching import html_response
from support.web import anchors

from arpent.harvests.crawl.routes import routes_in


def routes(hrefs, url):
    return routes_in(html_response(anchors(hrefs), url=url))


def test_a_route_is_a_page_and_an_anchor_is_not():
    hrefs = ["#/a", "#!/b", "./#/a#part", "#part", "#/", "#!", "#/blog/one", "https://other.test/#/c"]
    assert routes(hrefs, "https://docs.a.test/") == ("https://docs.a.test/#/a", "https://docs.a.test/#!/b")


def test_in_a_vendors_application_only_the_documentation_is_kept():
    assert routes(["#/pricing", "#/docs/start"], "https://a.test/") == ("https://a.test/#/docs/start",)
