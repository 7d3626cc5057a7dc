"""From a page's bytes to its tree, text and links, and what kind of page it is."""
