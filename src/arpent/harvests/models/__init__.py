"""The records of a harvest."""
