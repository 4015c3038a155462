"""Move starter findings into the tables and out of them."""
