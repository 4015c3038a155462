"""Blocks and moves against what the frameworks' own code computes from them."""
