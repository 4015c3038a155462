"""Profiles: what one framework's keys do, as rules that are anchored to its code."""
