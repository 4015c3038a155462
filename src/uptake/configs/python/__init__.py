"""Python scripts and excerpts, read without running them."""
