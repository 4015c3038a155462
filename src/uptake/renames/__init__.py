"""Which key took the place of which."""
