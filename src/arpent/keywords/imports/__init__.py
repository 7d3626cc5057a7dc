"""Reads keywords from files, and from the rows of Search Console."""
