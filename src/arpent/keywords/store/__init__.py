"""The SQL of keywords."""
