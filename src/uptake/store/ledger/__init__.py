"""Save and load what cannot be recomputed."""
