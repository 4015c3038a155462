"""Follow linked options through commits and releases."""
