"""A repeat audit, which downloads and reads again only what has changed."""
