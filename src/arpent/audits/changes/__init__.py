"""Compares two crawls of a site."""
