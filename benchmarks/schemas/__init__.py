"""Schemas against what the frameworks' own loaders give."""
