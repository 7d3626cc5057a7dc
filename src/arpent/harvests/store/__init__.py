"""The SQL of harvests."""
