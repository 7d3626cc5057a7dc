"""The main content of a documentation page, as Markdown."""
