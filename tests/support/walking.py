"""Following the app's links, one of each kind, and finding what a French reader should not meet."""

import re
from functools import cache
from urllib.parse import parse_qs

from selectolax.lexbor import LexborHTMLParser

from arpent.ui.i18n import translator

ENGLISH = re.compile(r"\b(the|and|is|are|has|not|of|with|from|must|cannot)\b")
_FOR_A_TERMINAL = re.compile(r"(?<![\w-])--[a-z]{2}|ARPENT_|`arpent |redirect_loop|refused_address")


def walk(client, *starts):
    """Gives the path, the answer and, unless it is a file or a redirect, the parsed page of each kind of link."""
    waiting, kinds = list(starts), set()
    while waiting:
        answer = client.get(path := waiting.pop())
        is_document = "content-disposition" in answer.headers or "/report/preview" in path
        is_page = "html" in answer.headers.get("content-type", "") and not is_document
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


def texts(page):
    """Gives what a page says, without what it quotes as code or as a harvested document."""
    page = page.clone()
    for quoted in page.css("code, pre, .prose, textarea"):
        quoted.decompose()
    labels = (
        node.attributes.get(name) for name in ("aria-label", "title", "placeholder") for node in page.css(f"[{name}]")
    )
    return {" ".join(text.split()) for text in (*page.body.text(separator="\0").split("\0"), *labels) if text}


def not_for_a_french_reader(page):
    """Finds flags, settings, and any three words or more of a message that were left in English."""
    said = "\n".join(texts(page))
    return _FOR_A_TERMINAL.findall(said) + [words for words in _english_phrases() if words in said]


@cache
def _english_phrases():
    catalogue = translator("fr").catalogue
    phrases = {part.strip(" .,:;") for english in catalogue for part in re.split(r"{[^}]*}", english)}
    french = str(list(catalogue.values()))
    return [words for words in phrases if words.count(" ") > 1 and words not in french]
