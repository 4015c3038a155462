"""Read launch scripts and config files as flat settings. Nothing in them is ever run."""
