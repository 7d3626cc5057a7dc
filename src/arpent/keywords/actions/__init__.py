"""What a user can do with keywords."""
