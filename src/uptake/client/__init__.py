"""The Python API: the read commands, over the local database or a running instance."""
