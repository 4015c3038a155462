"""Feeds, exports and descriptions, for other programs."""
