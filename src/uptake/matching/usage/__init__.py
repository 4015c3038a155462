"""Work out what a user types to run a linked option."""
