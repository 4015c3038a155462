"""How fast Uptake serves, starts and grows. See docs/speed.md."""
