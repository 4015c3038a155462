"""Advisories: of a framework, of a method in it, and of one run."""
