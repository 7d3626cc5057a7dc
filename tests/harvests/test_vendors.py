import json
from urllib.parse import parse_qs, urlsplit

import pytest

from arpent.core.responses import Response
from arpent.harvests.vendor import wikidata
from arpent.harvests.vendor.names import GUESSES, confirms, domain_guesses, vendor_key

ENDPOINT = "http://127.0.0.1/w/api.php"


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("Acme Inc.", "acme"),
        ("  ACME Cloud, L.L.C. ", "acme-cloud"),
        ("Müller GmbH & Co. KG", "muller"),
        ("Société Exemple S.A.S.", "societe-exemple"),
        ("Acme Pty Ltd", "acme"),
        ("Acme Sp. z o.o.", "acme"),
        ("Acme A/S", "acme"),
        ("Zinc", "zinc"),
        ("SAS", "sas"),
        ("The Limited", "the-limited"),
        ("../..", ""),
    ],
)
def test_a_key_drops_the_legal_form(name, key):
    assert vendor_key(name) == key


def test_guesses_start_with_the_likeliest_and_are_few():
    guesses = domain_guesses("Acme Systems GmbH")
    assert guesses[:4] == ("acmesystems.com", "acme.com", "acme-systems.com", "acmesystems.de")
    assert len(guesses) == GUESSES
    assert domain_guesses("Acme")[:2] == ("acme.com", "acme.io")
    assert domain_guesses("Acme.io Inc.")[0] == "acme.io"
    assert domain_guesses("!!") == domain_guesses("山田") == domain_guesses("a" * 100) == ()


@pytest.mark.parametrize(
    ("name", "html", "confirmed"),
    [
        ("Acme Inc.", "<title>Acme: grow faster</title>", True),
        ("Acme Cloud", "<title>Grow faster</title><footer>© AcmeCloud</footer>", True),
        ("AcmeCloud", "<title>Acme-Cloud: grow faster</title>", True),
        ("Acme Systems", "<title>Acme</title><p>The platform for developers</p>", True),
        ("Acme Systems", "<title>Acme</title><p>Bricks since 1891</p>", False),
        ("Acme", "<title>Acme</title><p>This domain is for sale!</p>", False),
        ("Acme", "<title>Acme</title><p>Ce domaine est à vendre</p>", False),
        ("Acme", "<title>Acme</title><script src='//sedoparking.com/a.js'></script>", False),
        ("Acme", "<title>acme.test</title><h1>acme.test</h1>", False),
        ("Acme", "<title>Pacmen</title><script>acme()</script>", False),
        ("Acme", "<title>Acme</title><p>Buy this domain" + " and more" * 300, True),
    ],
)
def test_a_home_page_confirms_a_name(name, html, confirmed):
    url = "https://www.acme.test/"
    assert confirms(name, Response(url, url, 200, {"content-type": "text/html"}, html.encode())) is confirmed


def response(value, status=200):
    return Response(ENDPOINT, ENDPOINT, status, {}, json.dumps(value).encode())


def claim(value, rank="normal", **qualifiers):
    return {"rank": rank, "mainsnak": {"datavalue": {"value": value}}, "qualifiers": qualifiers}


def entity(label, description, *sites, kind="Q1"):
    return {
        "labels": {"mul": {"value": label}},
        "descriptions": {"en": {"value": description}},
        "claims": {
            "P31": [claim({"id": kind})],
            "P856": [claim(one) if isinstance(one, str) else one for one in sites],
        },
    }


def find(*entities, name="Acme Inc."):
    return wikidata.read_entities(name, response({"entities": {f"Q{n}": one for n, one in enumerate(entities)}}))


def websites(candidates):
    return [candidate.website for candidate in candidates]


def test_the_requests_keep_a_name_as_text():
    assert parse_qs(urlsplit(wikidata.search_url(ENDPOINT, "A&B=c, Inc.")).query)["search"] == ["A&B=c"]
    assert parse_qs(urlsplit(wikidata.entities_url(ENDPOINT, ["Q1", "Q2"])).query)["ids"] == ["Q1|Q2"]
    assert wikidata.read_search(response({"search": [{"id": "Q1"}, {"id": "a|b"}, 7]})).ids == ("Q1",)


def test_a_software_vendor_comes_before_its_namesakes():
    found = find(
        entity("Acme", "river in Peru", "https://river.test/"),
        entity("Acme", "2019 film about a computer", "https://film.test/"),
        entity("Acme", "maker of bricks", "https://bricks.test/", kind="Q4830453"),
        entity("Acmeon", "software company", "https://longer.test/"),
        entity("Acme Software", "software company", "https://parent.test/products/acme"),
    )
    assert websites(found.candidates) == ["https://parent.test/products/acme", "https://bricks.test/"]
    assert not found.tied


def test_only_a_website_that_still_holds_is_taken():
    sites = [
        claim("https://old.test/", "deprecated"),
        claim("https://ended.test/", "preferred", P582=[{"snaktype": "value"}]),
        {"rank": "preferred", "mainsnak": {"snaktype": "novalue"}},
        claim("https://fr.test/", P407=[{"datavalue": {"value": {"id": "Q150"}}}]),
        claim("https://now.test/"),
    ]
    assert websites(find(entity("Acme", "software", *sites)).candidates) == ["https://now.test/"]
    preferred = claim("https://best.test/", "preferred")
    assert websites(find(entity("Acme", "software", *sites, preferred)).candidates) == ["https://best.test/"]


def test_equals_on_two_domains_are_a_tie():
    one, product, other = (entity("Acme", "software", f"https://{at}") for at in ("a.test", "www.a.test/x", "b.test"))
    assert websites(find(one, other).tied) == ["https://a.test/", "https://b.test/"]
    assert not find(one, product).tied


def test_an_error_is_not_an_empty_answer():
    assert wikidata.read_search(response({"search": []})) == wikidata.SearchAnswer()
    assert find() == wikidata.Lookup()
    assert "Too busy" in wikidata.read_search(response({"error": {"code": "maxlag", "info": "Too busy"}})).error
    assert "429" in wikidata.read_search(response({"search": []}, 429)).error
    assert wikidata.read_entities("Acme", response([1])).error


@pytest.mark.parametrize("odd", [None, 7, "x", [], [[]], {"value": []}, [{"mainsnak": [], "qualifiers": 1}]])
def test_wrongly_typed_entities_give_nothing(odd):
    wrong = {"labels": {"en": odd}, "aliases": {"en": odd}, "descriptions": odd, "claims": {"P31": odd, "P856": odd}}
    assert find(odd, wrong) == wikidata.Lookup()
