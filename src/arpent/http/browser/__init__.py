"""A real Chromium, which runs a page's scripts and has no network of its own."""
