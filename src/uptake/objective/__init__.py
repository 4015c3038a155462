"""Read a config into the objective that it computes, and write one for an objective."""
