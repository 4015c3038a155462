"""Read issues, pull requests and their comments from GitHub's REST API."""
