"""A site and the stored facts of its pages, which audits and keywords share."""
