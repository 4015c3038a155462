"""Training failures, and the methods that claim to address them."""
