"""Decide every status: a status, the reasons for it as codes, and the evidence."""
