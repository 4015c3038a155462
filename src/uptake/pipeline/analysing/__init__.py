"""Recompute the findings: load, judge, store."""
