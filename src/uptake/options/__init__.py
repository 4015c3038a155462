"""Find options in code and configs."""
