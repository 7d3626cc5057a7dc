"""For each rule, small sites on which it fires and on which it must not. Each is a folder, whose page `p` is judged.

Any module of this package may hold `CASES`, which gives each rule's id (the cases where it fires, those where it must
not), and `TESTED_ELSEWHERE`, the ids of rules that need a browser or a site of their own.
"""

import pkgutil
import random
from dataclasses import dataclass, field
from importlib import import_module

from support.web import Answer

OUTSIDE = "https://other.test"
VIEWPORT = '<meta name="viewport" content="width=device-width">'
NOINDEX = '<meta name="robots" content="noindex">'


def words(count, seed):
    chance = random.Random(seed)
    return " ".join(f"w{chance.randrange(5000)}" for _ in range(count))


def page(head="", body="", *, title="A fine title for %", description="d" * 50 + " %", h1="<h1>Page</h1>", **more):
    """`%` becomes a word that no other page has, `$` a hundred of them, and `@/` the folder's URL."""
    head = f'<title>{title}</title><meta name="description" content="{description}">{head}'
    html = f'<!doctype html><html lang="{more.get("lang", "en")}"><head>{more.get("viewport", VIEWPORT)}'
    html += f"{head}</head><body>"
    return Answer(f"{html}{more.get('menu', '')}{h1}<p>{more.get('text', '$')}</p>{body}", headers=more.get("sent", {}))


def canonical(to):
    return f'<link rel="canonical" href="{to}">'


def versions(**pages):
    return "".join(
        f'<link rel="alternate" hreflang="{code.replace("_", "-")}" href="@/{to}"/>' for code, to in pages.items()
    )


def link(to, text="More", rel=""):
    return f'<a href="{to}" rel="{rel}">{text}</a>' if rel else f'<a href="{to}">{text}</a>'


@dataclass
class Case:
    p: Answer = field(default_factory=page)
    others: dict = field(default_factory=dict)
    sitemap: dict = field(default_factory=lambda: {"p": ""})  # each entry, with what follows its address
    way_in: str = link("@/p")  # on the home page
    neighbours: int = 0  # in a sitemap of its own
    assigned: str = ""
    name: str = "p"  # of the page that is judged
    ranks: tuple = ()  # most clicks first


def on(head="", body="", **more):
    return Case(page(head, body, **more))


def pair(ours, theirs):
    return Case(ours, {"q": theirs}, way_in=link("@/p") + link("@/q"))


GONE = Answer(status=404)
MOVED = {"q": page()}


def gathered(name):
    """What the modules of this package hold under a name."""
    modules = (import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__))
    return [getattr(module, name) for module in modules if hasattr(module, name)]
