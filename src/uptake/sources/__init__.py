"""Talk to arXiv, git and GitHub; yield typed records."""
