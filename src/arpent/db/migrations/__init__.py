"""Alembic scripts. A revision is named by its number, which starts its file name."""
