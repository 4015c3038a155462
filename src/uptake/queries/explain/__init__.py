"""What a launch script or config turns on, at a release, and what becomes of it elsewhere."""
