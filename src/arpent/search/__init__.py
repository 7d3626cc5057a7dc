"""Text as the terms that keyword mapping and the search of documentation compare."""
