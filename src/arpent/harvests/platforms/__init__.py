"""Readers of the files in which sites list their pages, one reader a file."""
