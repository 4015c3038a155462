"""Run syncs unattended, under `serve` or on workers."""
