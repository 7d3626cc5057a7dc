"""Adding and removing a site's own extractors. Their list is a listing."""

from fastapi import APIRouter, Response

from arpent.audits.actions.extraction import add_extractors, remove_extractor
from arpent.audits.models.extraction import EXTRACTOR_NAME
from arpent.core.messages import Message
from arpent.ui.api.parameters import PathSite
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.web.forms import FormError, FormValues, form_errors
from arpent.ui.web.view import CurrentView

router = APIRouter(prefix="/sites/{site_id}/extractors")


@router.get("/new")
def extractor_form(view: CurrentView, site: PathSite) -> Response:
    return view.page("sites/extractor.html", "pages", site=site)


@router.post("/new")
def add(view: CurrentView, workspace: CurrentWorkspace, site: PathSite, typed: FormValues) -> Response:
    name, kind, expression = (typed.get(field, "") for field in ("name", "kind", "expression"))
    try:
        if not EXTRACTOR_NAME.fullmatch(name.strip()):
            raise FormError("name", Message("Give a name of at most 40 letters or digits."))
        if not expression.strip():
            raise FormError("expression", Message("Give an expression."))
        with form_errors("expression"):
            add_extractors(workspace, site.key, [f"{name}={kind}:{expression}"])
    except FormError as fault:
        return view.page("sites/extractor.html", "pages", fault.status, site=site, typed=typed, fault=fault)
    return view.redirect(f"/sites/{site.id}/extractors", Message("Saved. The next crawl reads its values."))


@router.post("/remove")
def remove(view: CurrentView, workspace: CurrentWorkspace, site: PathSite, typed: FormValues) -> Response:
    remove_extractor(workspace, site.key, typed.get("name", ""))
    return view.redirect(f"/sites/{site.id}/extractors", Message("The extractor is removed."))
