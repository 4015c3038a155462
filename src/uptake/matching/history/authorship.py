"""Whether one of a paper's authors made a commit."""

import re

from uptake.domain.code import GitCommit
from uptake.domain.vocabulary import name_key

_CO_AUTHOR = re.compile(r"^(?:Co-authored|Signed-off)-by: *([^<\n]+)", re.IGNORECASE | re.MULTILINE)


def is_by_author(commit: GitCommit, authors: str) -> bool | None:
    """None where it cannot be told: no authors are recorded, or the commit has only a handle."""
    known = set()
    for author in re.split(r",|\band\b", authors):
        parts = author.split()
        if len(parts) > 1:
            given, family = parts[0], parts[-1]
            known |= {name_key(author), name_key(given + family), name_key(family + given)}
    if not known:
        return None
    names = [commit.author, *_CO_AUTHOR.findall(commit.message)]
    if any(name_key(name).rstrip("0123456789") in known for name in names):
        return True
    return False if len(commit.author.split()) > 1 else None
