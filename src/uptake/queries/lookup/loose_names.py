"""The methods that a longer query points to, where as a whole it names none."""

import re

from uptake.domain.vocabulary import name_key
from uptake.names.spelling import is_no_word
from uptake.queries.lookup.names import (
    MIN_WORDS_OF_PARTIAL_TITLE,
    Resolution,
    is_established,
    resolve,
)
from uptake.queries.method.summary import MethodSummary, every_method
from uptake.queries.snapshot import Snapshot

_LONGEST_NAME_WORDS = 8
_MOST_CLAUSES = 3
_BETWEEN_CLAUSES = re.compile(r"[.,]\s|\s[|–—·-]\s|[\"“”]")


def titled_in(snapshot: Snapshot, query: str) -> Resolution:
    """The paper whose title stands between a reference's authors and venue, or in a tab's title."""
    clauses = sorted(filter(None, _BETWEEN_CLAUSES.split(query)), key=len, reverse=True)
    for clause in clauses[:_MOST_CLAUSES]:
        is_a_title = clause != query and len(clause.split()) >= MIN_WORDS_OF_PARTIAL_TITLE
        if is_a_title and (found := resolve(snapshot, clause)):
            return found
    return Resolution()


def named_in(snapshot: Snapshot, query: str) -> list[MethodSummary]:
    """The established methods among its words, as in "GSPO vs GRPO", in that order."""
    known, words = snapshot.remember(_load_names), re.findall(r"[\w+*@-]+", query)
    found: dict[str, MethodSummary] = {}
    while words:
        for size in range(min(_LONGEST_NAME_WORDS, len(words)), 0, -1):
            method = known.get(name_key(" ".join(words[:size])))
            # `real` and `echo` are methods only in capitals.
            if method and (size > 1 or words[0] == method.name or is_no_word(words[0])):
                found[method.slug] = method
                break
        del words[:size]
    return list(found.values())


def _load_names(snapshot: Snapshot) -> dict[str, MethodSummary]:
    """Of two that share a name, the more widely implemented has it."""
    return {
        name_key(name): method
        for method in reversed(every_method(snapshot).values())
        if is_established(method)
        for name in filter(None, (method.name, method.expansion))
    }
