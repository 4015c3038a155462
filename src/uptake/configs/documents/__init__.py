"""YAML and TOML: training configs, the configs that runs save, and cluster jobs."""
