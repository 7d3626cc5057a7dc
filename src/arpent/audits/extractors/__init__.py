"""Reads a page's facts from its response."""
