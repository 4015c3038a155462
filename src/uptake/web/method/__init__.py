"""Routes about methods."""
