"""Bring papers, their labels and their full texts in, and read them."""
