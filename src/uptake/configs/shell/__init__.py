"""Launch scripts, read as bash would run them with no arguments."""
