"""Harvests that are stored directly, for tests that need pages and no crawl."""

from arpent.db.leases import take_lease
from arpent.harvests.models.products import Resolution, SavedPage, Target, Verdict
from arpent.harvests.options import ResolveOptions
from arpent.harvests.store.documents import save_documents
from arpent.harvests.store.products import finish_harvest, product_claim, start_harvest


def store_harvest(workspace, name, pages, *, lang="en", version=None, verdict=Verdict.OK):
    """`pages` is from a path to Markdown. With no verdict, the harvest is left unfinished."""
    claim = take_lease(workspace.database, product_claim(workspace.organisation, name), name)
    harvest = start_harvest(claim, workspace.organisation, Target(name, name, name), claim.token)
    saved = [SavedPage(f"https://{name}.test/{path}", path.title(), text, lang) for path, text in pages.items()]
    save_documents(harvest, list(enumerate(saved)))
    if verdict:
        finish_harvest(
            harvest,
            Resolution(name, verdict, "", "", pages=len(pages), lang=lang, version=version),
            ResolveOptions(None),
        )
    claim.release()
