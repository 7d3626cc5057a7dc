"""Reads users' tables, and writes exports."""
