"""The vocabulary, as small types."""
