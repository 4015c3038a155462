"""How fast Uptake serves, starts and grows. See docs/maintainer/speed.md."""
