"""Takes out of a page the forms and links that its reader's role cannot use, so that no template has to."""

from collections.abc import Callable
from urllib.parse import unquote, urlsplit

import turbohtml

_WHOLE_CONTROLS = "a.button, nav a"


def without_refused(html: str, prefix: str, may: Callable[[str, str], bool]) -> str:
    """`may` takes a method and a path, less the page's `prefix`. A link in a sentence or a table leaves its text."""

    def is_refused(method: str, address: str | None) -> bool:
        if not (address and address.startswith("/")):
            return False
        return not may(method, unquote(urlsplit(address).path.removeprefix(prefix)))

    page = turbohtml.parse(html)
    for form in page.select("form[method=post]"):
        if is_refused("POST", form.attr("action")):
            fields = [each for each in page.select("[form]") if each.attr("form") == form.attr("id")]
            for each in (*fields, form.closest("details") or form):
                each.extract()
    for link in page.select("a[href]"):
        if is_refused("GET", link.attr("href")):
            if link.matches(_WHOLE_CONTROLS):
                link.extract()
            elif link.matches(".menu li > a") and (item := link.closest("li")):
                item.extract()
            else:
                link.unwrap()
    return page.serialize()
