"""The names of what is synced."""

# In the order of a whole sync. Code comes first: it says which further papers to look up.
SOURCES = ("code", "papers", "pulls", "threads", "fulltext")
PER_FRAMEWORK = ("code", "pulls", "threads")
