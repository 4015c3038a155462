"""Names that start like a query, or are a typo away from it."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from itertools import islice, takewhile

from sqlalchemy import select

from uptake.domain.vocabulary import name_key
from uptake.names.spelling import is_no_word
from uptake.queries.base import columns
from uptake.queries.method import summary as methods
from uptake.queries.method.summary import MethodSummary
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.findings import MethodKeyRow

MAX_KEYS = 300
_LONG_WORD = re.compile(r"[^\W\d_]{5,}")


@dataclass(frozen=True)
class _KeyIndex:
    keys: list[str]
    slugs: dict[str, set[str]]


def starting_with(snapshot: Snapshot, query: str) -> list[MethodSummary]:
    key, lexicon = name_key(query), snapshot.remember(_load)
    start = bisect_left(lexicon.keys, key)
    following = takewhile(
        lambda known_key: known_key.startswith(key), islice(lexicon.keys, start, None)
    )
    return _methods(snapshot, list(islice(following, MAX_KEYS))) if key else []


def spelled_like(snapshot: Snapshot, query: str, limit: int = 5) -> list[MethodSummary]:
    """The methods with the fewest edits to a name of theirs; a swap of letters is one edit."""
    from rapidfuzz import distance, process

    key = name_key(query)
    allowed = min((len(key) + 5) // 8, 3)
    near = process.extract(
        key,
        snapshot.remember(_load).keys,
        scorer=distance.OSA.distance,
        score_cutoff=allowed,
        limit=MAX_KEYS,
    )
    return _methods(snapshot, [near_key for near_key, edits, _ in near if edits == near[0][1]])[
        :limit
    ]


def adopted_with_letters_swapped(
    snapshot: Snapshot, query: str, named: list[MethodSummary]
) -> list[MethodSummary]:
    """`GPRO` is some paper's name, and far more often a slip for GRPO."""
    if any(method.implemented_in for method in named):
        return []
    key = name_key(query)
    swaps = {key[:at] + key[at + 1] + key[at] + key[at + 2 :] for at in range(len(key) - 1)}
    row = columns(MethodKeyRow)
    slugs = select(row.method).where(row.key.in_(swaps - {key}), row.kind != "option")
    found = methods.by_slug(snapshot, snapshot.connection.scalars(slugs).all())
    return [method for method in found if method.implemented_in]


def adopted_one_letter_away(snapshot: Snapshot, query: str) -> list[MethodSummary]:
    """For an acronym that names nothing: `RLLO` is nearer to RLOO than to what it begins."""
    is_acronym = query.isalnum() and is_no_word(query) and len(query) > 3
    near = spelled_like(snapshot, query) if is_acronym else []
    return [method for method in near if method.implemented_in]


def corrected(snapshot: Snapshot, query: str) -> str:
    """The query with each strange word replaced by the nearest that describes a method."""
    from rapidfuzz import distance, process

    vocabulary = snapshot.remember(_load_vocabulary)

    def nearest(word: re.Match[str]) -> str:
        edits = 1 if len(word[0]) < 9 else 2
        near = process.extractOne(
            word[0].lower(), vocabulary, scorer=distance.OSA.distance, score_cutoff=edits
        )
        return near[0] if near and near[1] else word[0]

    return _LONG_WORD.sub(nearest, query)


def _load_vocabulary(snapshot: Snapshot) -> list[str]:
    """The commonest first, which wins a tie."""
    known = methods.every_method(snapshot).values()
    texts = (
        text for method in known for text in (method.expansion, method.summary, method.paper_title)
    )
    words = Counter(_LONG_WORD.findall(" ".join(filter(None, texts)).lower()))
    return [word for word, _ in words.most_common()]


def _methods(snapshot: Snapshot, keys: list[str]) -> list[MethodSummary]:
    lexicon, known = snapshot.remember(_load), methods.every_method(snapshot)
    slugs = {slug for key in keys for slug in lexicon.slugs[key]}
    return sorted((known[slug] for slug in slugs if slug in known), key=methods.prominence)


def _load(snapshot: Snapshot) -> _KeyIndex:
    key = columns(MethodKeyRow)
    slugs: dict[str, set[str]] = {}
    for spelling, slug in snapshot.connection.execute(select(key.key, key.method)):
        slugs.setdefault(spelling, set()).add(slug)
    for method in methods.every_method(snapshot).values():
        if method.expansion:
            slugs.setdefault(name_key(method.expansion), set()).add(method.slug)
    return _KeyIndex(sorted(slugs), slugs)
