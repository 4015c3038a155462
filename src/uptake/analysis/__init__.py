"""The judging stage of an analysis: from loaded inputs to findings, with no database."""
