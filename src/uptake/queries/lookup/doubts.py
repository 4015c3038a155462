"""Which names in an article are too little to tell a paper's status by."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from uptake.domain.vocabulary import name_key
from uptake.names.context import is_plain_capitals, is_presented, linked_id
from uptake.names.everyday import is_everyday
from uptake.names.finder import Reference, TextReferences
from uptake.names.lexicon import Clue


@dataclass(frozen=True)
class KnownNames:
    """`established` holds the slugs of methods that are curated or implemented."""

    established: Collection[str]
    their_papers: Collection[str]
    main_name_of_paper: Mapping[str, str]


@dataclass(frozen=True)
class DoubtedName:
    """With no `candidates` it is an everyday word, and not worth a mention."""

    text: str
    candidates: tuple[Reference, ...] = ()
    linked_id: str | None = None


def doubted_names(found: TextReferences, text: str, known: KnownNames) -> list[DoubtedName]:
    named = {shared.text: shared.candidates for shared in found.ambiguous}
    named |= {sure.text: (sure,) for sure in found.references if sure.clue is Clue.NAME}
    doubted = []
    for name, candidates in named.items():
        is_established = any(candidate.method in known.established for candidate in candidates)
        is_main_name = any(
            candidate.arxiv_id in known.their_papers
            or name_key(known.main_name_of_paper.get(candidate.arxiv_id or "", ""))
            == name_key(name)
            for candidate in candidates
        )
        if not is_established and is_everyday(name, is_main_name=is_main_name):
            doubted.append(DoubtedName(name))
        elif other := linked_id(name, text, found.unresolved):
            doubted.append(DoubtedName(name, candidates, other))
        elif not is_established and is_plain_capitals(name) and not is_presented(name, text):
            doubted.append(DoubtedName(name, candidates))
    return doubted
