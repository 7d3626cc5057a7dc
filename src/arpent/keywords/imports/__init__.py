"""Reads keywords from files and from Search Console."""
