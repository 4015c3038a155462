"""Save and load what sources said."""
