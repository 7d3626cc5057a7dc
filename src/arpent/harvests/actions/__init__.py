"""What a user can do with harvests."""
