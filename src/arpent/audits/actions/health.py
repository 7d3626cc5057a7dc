"""Every site's health over its crawls."""

from collections.abc import Mapping

from arpent.audits.follow_up import keep_health
from arpent.audits.models.health import Health
from arpent.audits.store.health import outdated_sites, read_health
from arpent.db.workspace import Workspace


def health_by_site(workspace: Workspace) -> Mapping[int, list[Health]]:
    """Gives the totals by the site's id, the oldest first. Only a site that has changed is counted again."""
    for site_id in outdated_sites(workspace.database, workspace.organisation):
        keep_health(workspace.database, site_id)
    return read_health(workspace.database, workspace.organisation)
