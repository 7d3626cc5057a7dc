"""Following the app's links, one of each kind."""

import re
from urllib.parse import parse_qs

from selectolax.lexbor import LexborHTMLParser


def walk(client, *starts):
    """Gives the path, the answer and, unless it is a file or a redirect, the parsed page of each kind of link."""
    waiting, kinds = list(starts), set()
    while waiting:
        answer = client.get(path := waiting.pop())
        is_page = "html" in answer.headers.get("content-type", "") and "content-disposition" not in answer.headers
        page = LexborHTMLParser(answer.text) if is_page else None
        yield path, answer, page
        links = [each.attributes["href"] for each in page.css("a[href^='/']")] if page else []
        for link in [*links, *filter(None, [answer.headers.get("location")])]:
            address, _, query = link.partition("#")[0].partition("?")
            shape = address if re.search(r"/products/\d+$", address) else re.sub(r"/[^/]*\d[^/]*", "/0", address)
            kind = shape, () if shape.endswith("export") else tuple(parse_qs(query))[:1]
            if kind not in kinds:
                kinds.add(kind)
                waiting.append(link.partition("#")[0])
