"""Every link of a site: how a page's are stored, and how they are listed."""
