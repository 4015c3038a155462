"""What a query holds beside a name: a paper's id, a framework, or the words of a question."""

import re
from itertools import dropwhile

from uptake.domain.arxiv_ids import cited_ids, parse_id
from uptake.domain.errors import InputError
from uptake.domain.vocabulary import name_key
from uptake.queries.framework.real_versions import find_real_target
from uptake.queries.framework.targets import Target, framework_called, frameworks
from uptake.queries.snapshot import Snapshot

_ASKING = (
    "a about any are available bug bugs can do does enable has have how i implement "
    "implementation implemented implements in install is issue issues it known paper pip run "
    "support supported supports the there to use using what where which with"
)
_OPENING = frozenset(_ASKING.split())
# These may open a name, as in "on-policy distillation".
_CLOSING = _OPENING | {"on", "for"}
_VERSION_APART = re.compile(r" (?=v?\d+\.\d+\S*$)")
_MOST_WORDS_OF_A_FRAMEWORK = 3


def id_in(query: str) -> str | None:
    """The one paper that it cites, as a page's title or a reference does."""
    bare = (parse_id(word.strip(".,;:").removeprefix("abs/")) for word in query.split())
    ids = {*cited_ids(query), *filter(None, bare)}
    return ids.pop() if len(ids) == 1 else None


def gist(query: str) -> str:
    """`GSPO` of "what is GSPO?", and `verl` of "verl known issues"."""
    words = list(dropwhile(lambda word: word.lower() in _OPENING, query.rstrip("?？").split()))
    while words and words[-1].lower() in _CLOSING:
        words.pop()
    return " ".join(words)


def target_named(snapshot: Snapshot, words: str) -> Target | None:
    """`verl`, `verl@0.6.1` or `verl 0.6.1`, and `open rlhf` for OpenRLHF."""
    name, *pin = re.split("(@|==)", _VERSION_APART.sub("@", words, count=1), maxsplit=1)
    if not framework_called(snapshot, name):
        name = snapshot.remember(_load_keys).get(name_key(name), "")
    try:
        return find_real_target(snapshot, "".join([name, *pin])) if name else None
    except InputError:
        return None


def framework_like(snapshot: Snapshot, word: str) -> Target | None:
    """By a part of its name, as `swift` and `nemo` are, or by a long name with one slip."""
    from rapidfuzz.distance import OSA

    key = name_key(word)
    for framework in frameworks(snapshot).values():
        is_part = len(key) > 3 and key in framework.short_name.split("-")
        if is_part or (len(key) > 6 and OSA.distance(key, name_key(framework.short_name)) == 1):
            return Target(framework)
    return None


def split_framework(snapshot: Snapshot, query: str) -> tuple[str, Target | None]:
    """`GSPO verl` and "does verl 0.6.1 have GSPO?" ask of GSPO in that framework."""
    words = gist(query).split()
    for size in range(min(_MOST_WORDS_OF_A_FRAMEWORK, len(words) - 1), 0, -1):
        for named, rest in ((words[-size:], words[:-size]), (words[:size], words[size:])):
            if target := target_named(snapshot, " ".join(named).strip(":,()[]")):
                return gist(" ".join(rest)), target
    return " ".join(words), None


def _load_keys(snapshot: Snapshot) -> dict[str, str]:
    return {
        name_key(framework.short_name): framework.name
        for framework in frameworks(snapshot).values()
    }
