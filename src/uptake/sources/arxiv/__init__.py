"""Talk to arXiv: the OAI-PMH harvest and look-ups by id."""
