"""What the code does with a key: whether it reads it, and which values it takes."""
