"""Reading Python as far as its config goes, by following the source and running none of it."""
