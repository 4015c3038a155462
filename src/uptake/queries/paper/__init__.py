"""Stored papers."""
