"""Read a site's inventory."""

from arpent.audits.actions.browse import list_issues_at_stake as list_issues_at_stake
from arpent.audits.actions.browse import list_pages as list_pages
