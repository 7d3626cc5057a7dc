"""Server logs: what search and AI crawlers really ask of a site."""
