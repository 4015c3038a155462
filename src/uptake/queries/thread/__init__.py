"""Issues and pull requests."""
