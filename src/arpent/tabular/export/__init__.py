"""Records as JSON, CSV, xlsx or a table of text. In each, text stays text."""
