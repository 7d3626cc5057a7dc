"""Groups the findings of a crawl into causes. It does no I/O."""
