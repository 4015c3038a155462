"""Frameworks and their releases."""
