"""Fetch issues, pull requests and comments from GitHub."""
