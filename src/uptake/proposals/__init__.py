"""Proposals: issues and pull requests that ask for or add a method."""
