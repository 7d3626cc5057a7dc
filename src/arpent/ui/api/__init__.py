"""The HTTP API: JSON over the same actions as the command line."""
