"""What a user can do with audits."""
