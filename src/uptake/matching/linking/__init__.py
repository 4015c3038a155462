"""Decide which method each option is."""
