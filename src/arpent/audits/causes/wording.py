"""A cause in one sentence. Any rule's summary serves, and the commonest causes have a sentence of their own."""

from urllib.parse import unquote

from arpent.audits.causes.sections import Part
from arpent.audits.models.causes import Cause, CauseKind
from arpent.audits.models.issues import Issue
from arpent.core.messages import Label, Message
from arpent.core.responses import Failure
from arpent.core.text import cut_in_middle, one_line
from arpent.core.urls import origin_of

_LENGTH = 120  # of a name in a sentence
_PLACES = {
    "navigation": (Message("The menu"), Message("in the menu")),
    "header": (Message("The header"), Message("in the header")),
    "footer": (Message("The footer"), Message("in the footer")),
    "aside": (Message("The sidebar"), Message("in the sidebar")),
}


def shown(name: str, origin: str) -> str:
    """Gives one of the site's URLs as its path, and cuts any long name."""
    text = one_line(unquote(name.removeprefix(origin)) if name.startswith(f"{origin}/") else name)
    return cut_in_middle(text, _LENGTH)


def of_object(issue: Issue, name: str, detail: str, place: str) -> str:
    holder, within = _PLACES.get(place, ("", ""))
    if fault := _link_fault(issue.id, detail):
        if holder:
            return Message("{place} links to {url}, which {fault}", place=holder, url=name, fault=fault)
        return Message("A link leads to {url}, which {fault}", url=name, fault=fault)
    named = Message("{name} ({detail})", name=name, detail=detail) if detail else name
    if within:
        return Message("{issue}, {place}: {name}", issue=Label(issue.summary), place=within, name=named)
    return _of_one(issue, named)


def _link_fault(id: str, detail: str) -> str:
    if id in ("broken-link", "broken-external-link"):
        if detail.isdigit():
            return Message("answers {status}", status=detail)
        return Message("redirects for ever") if detail is Failure.REDIRECT_LOOP.words else Message("gives no answer")
    return Message("has moved") if id == "link-to-redirect" else ""


def _of_one(issue: Issue, name: str) -> str:
    """Names the one page or object that has the issue."""
    return Message("{issue}: {name}", issue=Label(issue.summary), name=name)


def of_group(issue: Issue, name: str, *, is_page: bool) -> str:
    return _of_one(issue, Message("copies of {url}", url=name) if is_page else Message("“{text}”", text=name))


def with_example(issue: Issue, cause: Cause) -> str:
    """Names a page of what is left of a rule. It is done when causes are read, since that page may be ignored."""
    page = shown(cause.examples[0], origin_of(cause.examples[0]))
    if cause.pages == 1:
        return _of_one(issue, page)
    return Message("{issue}, on {page} and other pages", issue=Label(issue.summary), page=page)


def of_measured(issue: Issue, page: str, built_alike: int) -> str:
    """Speaks of a template, from a page of it whose speed was measured."""
    if built_alike < 2:
        return _of_one(issue, page)
    return _of_one(issue, Message("{page}, whose template is on {count} pages", page=page, count=built_alike))


def of_part(issue: Issue, part: Part, name: str) -> str:
    """`name` is the section's, or for a template one of its pages."""
    kind, summary = part.section.kind, Label(issue.summary)
    if kind is CauseKind.REST:
        return summary
    if part.is_every_page:
        pages = {
            CauseKind.SITE: Message("on every page"),
            CauseKind.FOLDER: Message("on every page under {name}", name=name),
            CauseKind.TEMPLATE: Message("on every page built like {name}", name=name),
            CauseKind.PARAMETER: Message("on every address with ?{name}=", name=name),
        }
    else:
        pages = {
            CauseKind.SITE: Message("on most pages"),
            CauseKind.FOLDER: Message("on most pages under {name}", name=name),
            CauseKind.TEMPLATE: Message("on most pages built like {name}", name=name),
            CauseKind.PARAMETER: Message("on most addresses with ?{name}=", name=name),
        }
    return Message("{issue}, {pages}", issue=summary, pages=pages[kind])
