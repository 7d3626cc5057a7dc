"""Gives each keyword its target page."""
