"""Find papers and methods in text."""
