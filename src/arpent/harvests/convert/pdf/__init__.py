"""PDF files, as pages of Markdown."""
