"""The records of keywords."""
