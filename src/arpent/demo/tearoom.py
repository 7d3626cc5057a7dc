"""A small tea shop with the faults that real sites have, and its exports of keywords."""

from arpent.demo.server import Resource

ORIGIN = "http://tearoom.example"

_MENU = ("/", "/teas/", "/guides/", "/about", "/contact", "/cart")
_TEAS = {
    "sencha": "Sencha green tea",
    "matcha": "Ceremonial matcha",
    "earl-grey": "Earl Grey black tea",
    "darjeeling": "First flush Darjeeling",
    "oolong": "Milk oolong tea",
    "rooibos": "Vanilla rooibos",
}
_SHOP_BLURB = "Loose leaf tea from small gardens, packed by hand and sent within two days."


def answers() -> dict[str, Resource]:
    teas = [f"/teas/{slug}" for slug in _TEAS]
    guides = ["/guides/how-to-brew-green-tea", "/guides/water-temperature", "/guides/storing-tea"]
    pages = {
        "/": _page("Loose leaf tea shop | The Tearoom", "Loose leaf tea, fresh from the garden", _SHOP_BLURB),
        "/teas/": _page(
            "All our teas | The Tearoom", "Our teas", _SHOP_BLURB, [*teas, "/teas/?sort=price", "/teas/chai"]
        ),
        "/teas/?sort=price": _page("All our teas | The Tearoom", "Our teas", _SHOP_BLURB, teas, _canonical("/teas/")),
        "/guides/": _page("Tea guides | The Tearoom", "Guides", None, [*guides, "/brewing", "/guides/teapots"]),
        guides[0]: _page(
            "How to brew green tea: water, timing, leaves and the five mistakes to avoid | The Tearoom",
            "How to brew green tea",
            "Green tea turns bitter in boiling water. Here are the temperature, the dose and the time for each kind, "
            "the five mistakes that we see most often, and how to get three infusions out of the same leaves.",
            ["/teas/sencha", "/teas/chai"],
        ),
        guides[1]: _page("Tea guides | The Tearoom", "Water temperature for tea", "Hot, not boiling."),
        guides[2]: _page(None, "Storing tea", "Keep tea away from air, light, heat and smells, and it lasts a year."),
        "/about": _page("About", None, "Who we are, which gardens we buy from, and why we sell only whole leaves."),
        "/contact": _page(
            "Contact us | The Tearoom",
            "Contact</h1><h1>Opening hours",
            "Write to us or visit the shop, from Tuesday to Saturday, ten till six.",
        ),
        "/gift-boxes": _page(
            "Tea gift boxes | The Tearoom",
            "Tea gift boxes",
            "Three teas and a strainer in a wooden box, with a card in your own words.",
        ),
    }
    for path, name in zip(teas, _TEAS.values(), strict=True):
        left_from_staging = '<meta name="robots" content="noindex">' if path.endswith("matcha") else ""
        description = f"{name} in 100 g and 250 g bags, with tasting notes and brewing advice."
        pages[path] = _page(
            f"{name} | The Tearoom", name, description, ["/guides/"], _canonical(path) + left_from_staging
        )
    listed = [path for path in pages if path not in ("/teas/?sort=price", "/teas/rooibos")]
    urls = "".join(f"<url><loc>{ORIGIN}{path}</loc></url>" for path in listed)
    pages |= {
        "/brewing": Resource(status=301, headers={"Location": guides[0]}),
        "/guides/teapots": Resource("<title>Server error</title>", 500),
        "/robots.txt": Resource(
            f"User-agent: *\nDisallow: /cart\nSitemap: {ORIGIN}/sitemap.xml\n", media_type="text/plain"
        ),
        "/sitemap.xml": Resource(f"<urlset>{urls}</urlset>", media_type="application/xml"),
    }
    return {ORIGIN + path: answer for path, answer in pages.items()}


def _canonical(path: str) -> str:
    return f'<link rel="canonical" href="{ORIGIN}{path}">'


def _page(
    title: str | None, heading: str | None, description: str | None, links: list[str] | None = None, head: str = ""
) -> Resource:
    head += '<meta name="viewport" content="width=device-width">'
    head += f"<title>{title}</title>" if title else ""
    head += f'<meta name="description" content="{description}">' if description else ""
    menu, related = ("".join(f'<a href="{path}">{path}</a> ' for path in paths) for paths in (_MENU, links or ()))
    main = (f"<h1>{heading}</h1>" if heading else "") + f"<p>{description or _SHOP_BLURB}</p><p>{related}</p>"
    return Resource(f'<!doctype html><html lang="en"><head>{head}</head><body><nav>{menu}</nav><main>{main}</main>')


RANKINGS = b"""Query,Landing Page,Url Clicks,Impressions,Average Position
loose leaf tea,/,412,9800,4.2
green tea,/teas/sencha,96,3100,8.4
green tea,/guides/how-to-brew-green-tea,71,2700,9.1
how to brew green tea,/guides/how-to-brew-green-tea,388,5200,2.3
brewing green tea,/brewing,54,900,5.6
tea water temperature,/guides/water-temperature,143,2600,3.8
how to store tea,/guides/storing-tea,67,1900,6.5
ceremonial matcha,/teas/matcha,120,2400,7.0
cast iron teapot,/guides/teapots,205,4100,4.9
masala chai,/teas/chai,31,1200,11.7
earl grey,/teas/,18,1500,14.2
"""

VOLUMES = b"""Keyword,Volume
loose leaf tea,22000
green tea,90500
ceremonial matcha,14800
earl grey,40500
milk oolong,2900
darjeeling first flush,1300
tea gift box,6600
christmas tea hamper,1900
white tea,18100
tea subscription,3600
"""

CONTENT = b"""URL,Keyword
/gift-boxes,christmas tea hamper
"""
