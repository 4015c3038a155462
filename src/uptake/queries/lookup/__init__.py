"""Find what a name, a setting or an article refers to."""
