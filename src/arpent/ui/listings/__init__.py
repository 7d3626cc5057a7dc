"""The listings of a site. Each is declared once, and every front end derives its own form of it."""
