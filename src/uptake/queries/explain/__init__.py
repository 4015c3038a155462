"""What a config computes at a release, what is wrong with it, and what becomes of it elsewhere."""
