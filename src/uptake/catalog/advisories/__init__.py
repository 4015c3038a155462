"""Advisories that were read from a framework's commits, and the commits found harmless."""
