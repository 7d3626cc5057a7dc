"""What the rules know of a site as a whole."""
