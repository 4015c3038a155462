"""Defaults files, and how Hydra composes them."""
