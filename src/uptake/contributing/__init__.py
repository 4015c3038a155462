"""Find what a framework asks of contributors, in its own files."""
