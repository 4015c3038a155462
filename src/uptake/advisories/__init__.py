"""Commits that changed what an unchanged config learns, and the releases and runs they bear on."""
