"""Routes about frameworks and their configs."""
