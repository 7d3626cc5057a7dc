"""List mode: checks given URLs and redirect maps, and follows no link."""
