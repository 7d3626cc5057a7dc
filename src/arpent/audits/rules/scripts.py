"""Rules about what scripts change, in a crawl that ran them."""

from arpent.audits.context.site import SiteContext
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import Need, PageScope, rule
from arpent.core.messages import Message
from arpent.sites.facts import Facts


@rule(
    "render-differs",
    Severity.WARNING,
    PageScope.CONTENT,
    "A script lifts noindex or changes the canonical",
    "Put the intended noindex and canonical in the HTML that the server sends. Google may not run the scripts of a "
    "page that arrives with noindex, and two canonicals that disagree leave the choice to it.",
    needs=[Need.SCRIPTS],
)
def render_differs(page: Facts, site: SiteContext) -> str | None:
    """Leaves out what a script only adds, which Google reads like any other text, link or tag."""
    differences = page.render_differences or {}
    if (noindex := differences.get("noindex")) and not noindex["rendered"]:
        return Message("A script removes {quote}", quote=noindex["raw"])
    if (canonical := differences.get("canonical")) and canonical["raw"] and canonical["rendered"]:
        return Message(
            "A script changes the canonical from {url} to {url2}", url=canonical["raw"], url2=canonical["rendered"]
        )
    return None
