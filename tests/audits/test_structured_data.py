"""Structured data in its three syntaxes: what is read, what is at fault, and what raises no alarm."""

import json
import random

import pytest

from arpent.audits.extractors.page import read_page
from arpent.core.responses import Response

URL = "https://shop.test/tea"
OFFER = {"@type": "Offer", "price": "9.50", "priceCurrency": "EUR"}
MICRODATA = """<div itemscope itemtype="http://schema.org/Product" itemref="more"><h1 itemprop="{name}">Tea</h1></div>
<p id="more" itemprop="offers" itemscope itemtype="https://schema.org/Offer">
<b itemprop="price" content="9.5">9,50 €</b>"""
RDFA = """<div vocab="https://schema.org/" typeof="Product"><meta property="og:title" content="Tea">
<h1 property="{name}">Tea</h1><p property="offers" typeof="Offer"><b property="price" content="9.5">9,50 €</b></div>"""


def block(*items, context="https://schema.org"):
    data = {"@graph": items} if len(items) > 1 else items[0]
    return (
        f'<script type="application/ld+json">{json.dumps(({"@context": context} if context else {}) | data)}</script>'
    )


def thing(type, id=None, **properties):
    return {"@type": type, **({"@id": id} if id else {}), **properties}


def crumb(position, **more):
    return thing("ListItem", position=position, name="Tea", **more)


def values(html):
    return read_page(Response(URL, URL, 200, {"content-type": "text/html"}, html.encode())).facts.values


def faults(html):
    found = values(html)
    return {
        name
        for kind in ("unknown", "misplaced", "unreadable", "missing")
        for name, _ in found.get(f"schema_{kind}", ())
    }


@pytest.mark.parametrize("html", [MICRODATA, RDFA])
def test_microdata_and_rdfa_are_judged_as_json_ld_is(html):
    assert values(html.format(name="name"))["schema_types"] == ("Offer", "Product")
    assert faults(html.format(name="name")) == set()
    assert faults(html.format(name="nmae")) == {"nmae", "Product.name"}


SOUND = {
    "a reference across blocks": block(thing("Product", name="Tea", offers={"@id": "#offer"}))
    + block(OFFER | {"@id": f"{URL}#offer"}),
    "one item in two parts": block(thing("Product", "#p", name="Tea"), {"@id": "#p", "offers": OFFER}),
    "a reference to another page": block(thing("Product", name="Tea", offers={"@id": "/offers#1"})),
    "a product that is only mentioned": block(thing("Article", about=thing("Product", name="Tea"))),
    "a publisher in the graph": block(thing("WebSite", publisher={"@id": "#us"}), thing("Store", "#us", name="Us")),
    "a product that its review names": block(
        thing("Review", author="A", reviewRating=thing("Rating", ratingValue=4), itemReviewed={"@id": "#p"}),
        thing("Product", "#p", name="Tea", sku="1"),
    ),
    "a last crumb with no address": block(thing("BreadcrumbList", itemListElement=[crumb(2), crumb(1, item="/")])),
    "a remote job": block(
        thing("JobPosting", title="A", description="B", datePosted="2025-03-09T10:00+01:00", hiringOrganization="C")
        | {"applicantLocationRequirements": thing("Country", name="France")}
    ),
    "a search box": block(thing("WebSite", potentialAction=thing("SearchAction", **{"query-input": "required"}))),
    "another vocabulary": block(thing("Note", mood="calm"), context="https://www.w3.org/ns/activitystreams"),
    "terms of its own": block(thing(["Person", "x:Cook"], mood="calm"), context=["http://schema.org", {"mood": "x:m"}]),
    "a variant on another page": block(
        thing("ProductGroup", "#g", name="Tea"), thing("Product", url="/green", isVariantOf={"@id": "#g"})
    ),
    "RDFa with rel": '<div typeof="schema:Product"><b property="schema:name">Tea</b><div rel="schema:offers">'
    '<p typeof="schema:Offer"><b property="schema:price">9</b>',
    "a scale of ten": block(thing("Rating", ratingValue=9, bestRating="10")),
    "a manual's bare RDFa": '<p typeof="mw:Image" property="caption">Tea</p>',
    "too many items to tell": block(thing("Product", "#p"), *[thing("Thing")] * 5000, {"@id": "#p", "name": "Tea"}),
}


@pytest.mark.parametrize("case", SOUND)
def test_sound_markup_raises_no_alarm(case):
    assert faults(SOUND[case]) == set()


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (block(thing("Prodcut")), {"Prodcut"}),
        (block(thing("s:Prodcut"), context={"s": "http://schema.org/"}), {"Prodcut"}),
        (block(thing("Person"), context=None), {"@context"}),
        ('<p itemscope itemtype="http://data-vocabulary.org/Breadcrumb">', {"data-vocabulary.org"}),
        (
            block(thing("Product", name=" ", offers={"@id": "#o"}), thing("Offer", "#o")),
            {"Product.name", "Offer.price"},
        ),
        (block(thing("WebPage", mainEntity=thing("Recipe", name="Chai"))), {"Recipe.image"}),
        (block(thing("Restaurant", name="Us")), {"LocalBusiness.address"}),
        (block(thing("BreadcrumbList", itemListElement=[crumb(1), crumb(2)])), {"ListItem.item"}),
        (block(thing("Article", datePublished="March 9, 2025")), {"datePublished"}),
        (block(OFFER | {"availability": "in stock", "priceCurrency": "€"}), {"availability", "priceCurrency"}),
        (block(thing("Rating", ratingValue=9)), {"ratingValue"}),
    ],
)
def test_each_fault_is_named(html, expected):
    assert faults(html) == expected


def test_a_misspelt_name_comes_with_the_likely_one():
    assert values(block(thing("Prodcut")))["schema_unknown"] == (("Prodcut", "Prodcut (perhaps Product)"),)


def test_any_json_is_read_and_gives_facts_that_can_be_stored():
    chance = random.Random(1)
    keys = ("@context", "@type", "@id", "@graph", "@reverse", "@value", "@vocab", "offers", "review", "price", "\0")
    leaves = (None, True, 1e999, "", "#a", "//[", "Product", "https://schema.org", "BreadcrumbList", "\ud800\0")

    def anything(depth):
        if not depth or chance.random() < 0.3:
            return chance.choice(leaves)
        if chance.random() < 0.3:
            return [anything(depth - 1) for _ in range(3)]
        return {key: anything(depth - 1) for key in chance.sample(keys, 4)}

    found = [values(block(thing("Product", offers=anything(4)), anything(4))) for _ in range(100)]
    assert all("Product" in each["schema_types"] for each in found)
    assert b"\\u0000" not in json.dumps(found, ensure_ascii=False).encode()
