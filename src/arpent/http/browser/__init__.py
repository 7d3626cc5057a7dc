"""A real Chromium, which runs a page's scripts or times it, and has no network of its own."""
