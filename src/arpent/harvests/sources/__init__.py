"""Documentation that is no website: packages, repositories, local folders and PDF files."""
