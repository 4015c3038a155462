"""This installation: its freshness, its changes and what awaits its operator."""
