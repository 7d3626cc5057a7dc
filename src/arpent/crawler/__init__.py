"""The one crawl loop, with its frontier, its sitemaps and its pool of parsers."""
