"""Five software vendors, whose documentation is found, or is not, each in its own way."""

import json

from arpent.demo.server import Resource

_TOPICS = {
    "install": "pip install kettle",
    "quickstart": "kettle boil --litres 1.5",
    "configuration": "[kettle]\ntemperature = 80\nkeep_warm = true",
    "schedules": 'kettle schedule "0 7 * * 1-5"',
    "webhooks": "curl -X POST https://api.kettle.example/hooks \\\n    -d url=https://example.com/boiled",
    "troubleshooting": "kettle doctor --verbose",
}
_ADVICE = (
    "The command reads its settings from the current folder, checks that the kettle has water in it, and prints what "
    "it is about to do. It changes nothing until you confirm, and it can safely be run again if it is interrupted."
)


def answers() -> dict[str, Resource]:
    challenge = Resource("<title>Just a moment...</title>", 403, headers={"cf-mitigated": "challenge"})
    sign_in = Resource('<title>Sign in</title><form><input name="email"><input type="password"></form>')
    return {
        **_storefront("kettle.example", '<a href="http://docs.kettle.example/">Documentation</a>'),
        **_manual("http://docs.kettle.example"),
        **_storefront("infuser.example"),
        **_api_reference("http://developers.infuser.example"),
        **_storefront("samovar.example", '<a href="http://help.samovar.example/">Help center</a>'),
        "http://help.samovar.example/*": challenge,
        **_storefront("strainer.example", '<a href="/docs/">Docs</a>'),
        "http://strainer.example/docs/": Resource(status=302, headers={"Location": "/login?next=/docs/"}),
        "http://strainer.example/login?next=/docs/": sign_in,
        **_storefront("saucer.example"),
    }


def _storefront(domain: str, links: str = "") -> dict[str, Resource]:
    menu = f'<nav><a href="/pricing">Pricing</a> {links}</nav>'
    return {
        f"http://{domain}/": Resource(f"<title>{domain}</title>{menu}<h1>Better tea for busy teams</h1>"),
        f"http://{domain}/pricing": Resource(f"<title>Pricing</title>{menu}<h1>One plan, one price</h1>"),
    }


def _manual(origin: str) -> dict[str, Resource]:
    """As MkDocs builds it: the menu shows two pages, and the search index lists them all."""
    head = '<meta name="generator" content="mkdocs-1.6.1">'
    head += '<script id="__config" type="application/json">{"base":"/"}</script>'
    menu = '<nav><a href="/install/">Install</a> <a href="/quickstart/">Quickstart</a></nav>'
    index = {"docs": [{"location": f"{topic}/", "title": topic, "text": ""} for topic in _TOPICS]}
    pages = {f"{origin}/search/search_index.json": Resource(json.dumps(index), media_type="application/json")}
    for path, (topic, code) in {
        "": ("overview", "kettle --help"),
        **{f"{t}/": (t, c) for t, c in _TOPICS.items()},
    }.items():
        main = f'<h1>{topic.title()}</h1><p>{_ADVICE}</p><pre><code class="language-sh">{code}</code></pre>'
        pages[f"{origin}/{path}"] = Resource(
            f'<html lang="en"><head><title>{topic.title()} - Kettle</title>{head}</head>{menu}<main>{main}</main>'
        )
    return pages


def _api_reference(origin: str) -> dict[str, Resource]:
    """An empty page over an OpenAPI description, which no link leads to."""
    limit = {"name": "limit", "in": "query", "description": "How many to return.", "schema": {"type": "integer"}}
    paths = {
        f"/{name}": {
            "get": {
                "summary": f"List {name}",
                "description": f"Returns the {name} of your account, newest first. {_ADVICE}",
                "parameters": [limit],
                "responses": {"200": {"description": f"A page of {name}."}},
            }
        }
        for name in ("teas", "blends", "brews", "timers", "cups", "orders")
    }
    description = {"openapi": "3.1.0", "info": {"title": "Infuser API", "version": "1"}, "paths": paths}
    return {
        f"{origin}/": Resource('<title>Infuser API</title><redoc spec-url="/openapi.json"></redoc>'),
        f"{origin}/openapi.json": Resource(json.dumps(description), media_type="application/json"),
    }
