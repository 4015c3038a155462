"""Judge issues and pull requests: what each is, and what became of it."""
