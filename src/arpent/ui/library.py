"""The Python API."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import wraps
from pathlib import Path
from typing import ParamSpec, TypeVar, get_type_hints

from arpent.audits.actions import audit as auditing
from arpent.audits.actions.browse import list_pages
from arpent.audits.models.crawls import AuditSummary
from arpent.audits.models.pages import Page
from arpent.audits.models.views import PageQuery
from arpent.audits.options import AuditOptions
from arpent.core.errors import ArpentError
from arpent.core.options import FrontEnd, Options
from arpent.db.workspace import open_workspace
from arpent.harvests.actions import resolve as docs
from arpent.harvests.models.products import Resolution
from arpent.harvests.options import ResolveOptions

__all__ = ["ArpentError", "AuditSummary", "Page", "Resolution", "audit", "pages", "resolve"]

P = ParamSpec("P")
R = TypeVar("R")
Call = TypeVar(
    "Call",
)


def _taking(call: Callable[P, Call], model: type[Options]) -> Callable[[Callable[[Call], R]], Callable[P, R]]:
    """Gives a function the fields of `call` as its parameters, for type checkers and for `help()` alike."""
    offered = model.offered(FrontEnd.PYTHON)
    hidden = {each.name for each in model.declared() if each not in offered}
    types = get_type_hints(call)  # without what `Annotated` adds
    parameters = inspect.signature(call).parameters.values()
    shown = [each.replace(annotation=types[each.name]) for each in parameters if each.name not in hidden]
    described = "\n".join(f"{each.name}: {each.about.help}" for each in offered)

    def decorate(function: Callable[[Call], R]) -> Callable[P, R]:
        signature = inspect.signature(function).replace(parameters=shown)

        @wraps(function)
        def public(*arguments: P.args, **keywords: P.kwargs) -> R:
            signature.bind(*arguments, **keywords)
            return function(call(*arguments, **keywords))

        public.__signature__ = signature  # type: ignore[attr-defined]
        public.__annotations__ = {each.name: each.annotation for each in shown}
        public.__doc__ = f"{inspect.getdoc(function)}\n\n{described}"
        return public

    return decorate


@dataclass(frozen=True)
class _AuditCall(AuditOptions):
    site: str
    _: KW_ONLY
    headers: Mapping[str, str] | None = None  # type: ignore[assignment]
    home: str | Path | None = None


@dataclass(frozen=True)
class _ResolveCall(ResolveOptions):
    targets: str | Path | Iterable[str | Path]
    _: KW_ONLY
    out: str | Path = "harvest"  # type: ignore[assignment]
    home: str | Path | None = None


@_taking(_AuditCall, AuditOptions)
def audit(call: _AuditCall) -> AuditSummary:
    """Crawl a site, store its pages with their issues, and sum them up, as `arpent audit` does.

    A site that does not answer gives 0 pages and a warning with the cause. Bad input raises `ArpentError`.
    `home` is the data folder, in place of ARPENT_HOME.
    """
    with open_workspace(home=call.home) as workspace:
        return auditing.audit(workspace, call.site, AuditOptions.from_dict(vars(call)))


def pages(
    site: str,
    *,
    issue: str | None = None,
    status: int | None = None,
    search: str | None = None,
    under: str = "",
    text: str = "",
    extracted: str = "",
    cause: str = "",
    home: str | Path | None = None,
) -> list[Page]:
    """List the stored pages of an audited site, as `arpent pages` does. It makes no request."""
    query = PageQuery(
        search or "",
        issue,
        status=None if status is None else str(status),
        under=under,
        text=text,
        extracted=extracted,
        cause=cause,
    )
    with open_workspace(home=home) as workspace:
        return list(list_pages(workspace, site, query))


@_taking(_ResolveCall, ResolveOptions)
def resolve(call: _ResolveCall) -> list[Resolution]:
    """Find each vendor's documentation and save it under `out`, as `arpent docs resolve` does.

    A target is a name, a domain, a URL or a package. A `Path` is a local folder, which a string never is. There is
    one result for each product, in their order; a product that fails has its verdict and raises nothing.
    """
    targets = [call.targets] if isinstance(call.targets, str | Path) else list(call.targets)
    options = ResolveOptions.from_dict(vars(call))
    if words := [(target, None) for target in targets if isinstance(target, str)]:
        docs.checked_targets(words, options)  # a program may pass on its own users' words
    vendors = [(each if isinstance(each, str) else each.expanduser().absolute().as_uri(), None) for each in targets]
    with open_workspace(home=call.home) as workspace:
        return docs.resolve(workspace, vendors, options, reads_folders=True)
