"""Finds and reads a site's sitemaps."""
