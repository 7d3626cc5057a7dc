"""What a user can do with accounts."""
