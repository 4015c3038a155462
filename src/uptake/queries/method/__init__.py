"""Methods: one in full, many in a table, and `check`."""
