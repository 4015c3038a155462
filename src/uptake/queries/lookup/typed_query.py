"""What a query holds beside a name: a paper's id in a citation, or the framework it asks about."""

import re

from uptake.domain.arxiv_ids import cited_ids, parse_id
from uptake.domain.errors import InputError
from uptake.queries.framework.real_versions import find_real_target
from uptake.queries.framework.targets import Target, framework_called
from uptake.queries.snapshot import Snapshot

_JOINING = {"in", "on", "for", "with", "using"}
_VERSION_APART = re.compile(r" (?=v?\d+\.\d+\S*$)")
_MOST_WORDS_OF_A_FRAMEWORK = 3


def id_in(query: str) -> str | None:
    """The one paper that it cites, as a page's title or a reference does."""
    bare = (parse_id(word.strip(".,;:")) for word in query.split())
    ids = {*cited_ids(query), *filter(None, bare)}
    return ids.pop() if len(ids) == 1 else None


def target_named(snapshot: Snapshot, words: str) -> Target | None:
    """`verl`, `verl@0.6.1` or `verl 0.6.1`."""
    spec = _VERSION_APART.sub("@", words, count=1)
    if not framework_called(snapshot, re.split("@|==", spec)[0]):
        return None
    try:
        return find_real_target(snapshot, spec)
    except InputError:
        return None


def split_framework(snapshot: Snapshot, query: str) -> tuple[str, Target | None]:
    """`GSPO verl`, `verl GSPO` and `GSPO in verl 0.6.1` ask of GSPO in that framework."""
    words = query.split()
    for size in range(min(_MOST_WORDS_OF_A_FRAMEWORK, len(words) - 1), 0, -1):
        for named, rest in ((words[-size:], words[:-size]), (words[:size], words[size:])):
            if target := target_named(snapshot, " ".join(named)):
                return " ".join(rest[:-1] if rest[-1].lower() in _JOINING else rest), target
    return query, None
