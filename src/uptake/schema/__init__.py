"""The schema of one tree of source, extracted without running it."""
