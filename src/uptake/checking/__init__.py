"""Resolve a config against a release's schema, and say what is wrong with it."""
