"""Writes a product's folder."""
