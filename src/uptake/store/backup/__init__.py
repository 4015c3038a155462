"""Copy a whole database to a file and back."""
