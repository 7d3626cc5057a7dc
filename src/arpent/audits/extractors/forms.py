"""Faults in a page's forms."""

from arpent.audits.extractors.extractor import FetchedPage, each_once, extractor, stored_text
from arpent.core.urls import host_of, is_loopback, normalise
from arpent.html.elements import attribute

_UNNAMED_FIELDS = (
    ":is(input, select, textarea):not([aria-label], [aria-labelledby], [title], [placeholder], [tabindex='-1'], "
    "[type=hidden i], [type=submit i], [type=button i], [type=image i], [type=reset i])"
)
_LABELLED_OR_HIDDEN = 'label, [hidden], [aria-hidden="true"], [style*="none"], .hidden'
_MOST_FORMS = 50


@extractor(None, usual="")
def insecure_form(page: FetchedPage) -> str:
    """Gives the plain address to which a secure page sends a form, or any page a password."""
    is_secure = page.response.final_url.startswith("https:")
    for form in page.elements.named("form")[:_MOST_FORMS]:
        target = normalise(attribute(form, "action"), page.base) or ""
        is_plain = target.startswith("http:") and not is_loopback(host_of(target))
        if is_plain and (is_secure or form.select_one('input[type="password" i]')):
            return stored_text(target)
    return ""


@extractor(None, usual=())
def unlabelled_fields(page: FetchedPage) -> tuple[str, ...]:
    forms = page.elements.named("form")[:_MOST_FORMS]
    fields = [each for form in forms for each in form.select(_UNNAMED_FIELDS) if not each.closest(_LABELLED_OR_HIDDEN)]
    if not fields:
        return ()
    labelled = {label.attr("for") for label in page.elements.named("label")} - {None}
    bare = (each for each in fields if each.attr("id") not in labelled)
    return each_once([f'<{each.tag} name="{attribute(each, "name")}">' for each in bare])
