"""Reads a page's structured data, and checks it against schema.org and against what Google requires."""
