"""Save and load what analysis concluded."""
