"""What holds for every request and error."""
