"""An audit's requests, from its seeds to its last lookups."""
