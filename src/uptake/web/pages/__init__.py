"""Draw pages, and keep those that are asked for most."""
