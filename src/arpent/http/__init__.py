"""The only way to a site: client, address guard, robots.txt and pacing."""
