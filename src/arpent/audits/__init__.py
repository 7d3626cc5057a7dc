"""The audit: crawl a site, judge its pages, and compare its crawls."""
