"""Routes that start from a name, a paper, a symptom or an article."""
