"""The audit's figures, for any dates and frameworks, from findings alone."""
