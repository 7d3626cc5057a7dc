"""Merges a crawl with what was known of its site."""
