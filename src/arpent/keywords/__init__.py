"""A site's keywords: import them, and give each its page."""
