"""Suggests internal links and redirects, from what the pages say."""
