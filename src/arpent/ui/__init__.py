"""Front ends: read input, call one action, format the result."""
