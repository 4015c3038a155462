"""Curated knowledge as TOML, and its validation: frameworks, methods, failures, corrections."""
