"""Finds where a vendor's documentation is, and how far it reaches."""
