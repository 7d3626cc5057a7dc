"""Articles that a help centre's API gives whole."""

from html import escape

from arpent.harvests.models.manifests import ListedPage


def article(url: str, title: str, body: str) -> ListedPage:
    """The APIs keep the title out of the body, and the page shows it as the first heading."""
    heading = "" if not title or body.lstrip().startswith("<h1") else f"<h1>{escape(title)}</h1>"
    return ListedPage(url, title, html=heading + body if body.strip() else None)
