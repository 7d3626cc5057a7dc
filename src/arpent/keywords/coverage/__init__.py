"""Finds the page that covers a subject, by its words and its meaning, and so tells likely pages from gaps."""
