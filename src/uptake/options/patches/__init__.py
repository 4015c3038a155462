"""What a commit changes in Python code, apart from formatting, comments, names and logging."""

# Raise it with any change to what this package extracts: all patches are then read again.
READER_VERSION = 1
