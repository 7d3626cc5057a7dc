"""Links and redirects."""

from support.rule_cases import MOVED, NOINDEX, OUTSIDE, Case, link, on, page
from support.web import redirect


def deep(clicks):
    steps = [*map(str, range(1, clicks)), "p"]
    others = {step: page(body=link(steps[at + 1])) for at, step in enumerate(steps[:-1])}
    return Case(others=others | {"door": redirect("1")}, way_in=link("@/door"))


CASES = {
    "redirect": ([Case(redirect("q"), MOVED)], [on()]),
    "broken-link": ([on(body=link("q"))], [Case(page(body=link("q")), MOVED), on(body=link(f"{OUTSIDE}/404"))]),
    "orphan": ([Case(way_in="")], [on()]),
    "redirect-loop": ([Case(redirect("q"), {"q": redirect("p")})], [Case(redirect("q"), MOVED)]),
    "redirect-chain": (
        [Case(redirect("r"), {"r": redirect("q")} | MOVED)],
        [Case(redirect("q"), MOVED), Case(redirect("p")), Case(redirect("r"), {"r": redirect("login")})],
    ),
    "redirect-temporary": (
        [Case(redirect("q", status), MOVED) for status in (302, 303, 307)]
        + [Case(page('<meta http-equiv="refresh" content="5; url=q">'), MOVED)],
        [
            Case(redirect("q", 308), MOVED),
            Case(redirect("login?next=p", 302), {"login": page()}),
            Case(redirect(f"{OUTSIDE}/200", 302)),
        ],
    ),
    "link-to-redirect": (
        [Case(page(body=link("r")), {"r": redirect("q")} | MOVED)],
        [Case(page(body=link("r")), {"r": to} | MOVED) for to in (redirect("q", 302), redirect(f"{OUTSIDE}/200"))],
    ),
    "page-deep": ([deep(5)], [deep(4), Case(way_in="")]),
    "nofollow-only": (
        [
            Case(way_in=link("@/p", rel="noopener NOFOLLOW")),
            Case(others={"q": page('<meta name="robots" content="nofollow">', link("p"))}, way_in=link("@/q")),
        ],
        [
            Case(way_in=link("@/p") + link("@/p#more", rel="nofollow")),
            Case(others={"q": page(body=link("p"))}, way_in=link("@/p", rel="ugc") + link("@/q")),
            Case(page(NOINDEX), way_in=link("@/p", rel="nofollow")),
            Case(way_in=""),
        ],
    ),
    "anchor-text-missing": (
        [on(body=link("q", " ")), on(body=link("q", '<img src="i" alt="">'))],
        [
            on(body=link("q", '<img src="i" alt="Tea">')),
            on(body=link("q", "<svg><title>Cart</title></svg>")),
            on(body=link("q") + link("q", "<i></i>")),
            on(body='<a href="q" aria-label="Cart"></a><a href="#top"></a><a name="end"></a>'),
        ],
    ),
    "broken-external-link": (
        [on(body=link(to)) for to in (f"{OUTSIDE}/404", f"{OUTSIDE}/410", "https://expired.test/")],
        [on(body=link(f"{OUTSIDE}/{path}")) for path in (200, 401, 403, 503, 999, "forbidden/404")],
    ),
}
