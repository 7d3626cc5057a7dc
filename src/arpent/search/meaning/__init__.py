"""Matching by meaning: an embedding model, and the vectors of a site's or a product's passages.

Only `choice`, `passages` and `section_passages` may be imported without the extra `meaning`.
"""
