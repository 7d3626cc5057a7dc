"""Lists and reads the pages under one root."""
