"""Which names in an article are too little to tell a paper's status by."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from uptake.domain.papers import PaperProfile
from uptake.domain.vocabulary import name_key
from uptake.names import context
from uptake.names.everyday import is_everyday
from uptake.names.finder import Reference, TextReferences
from uptake.names.lexicon import Clue


@dataclass(frozen=True)
class KnownNames:
    """`established` holds the slugs of methods that are curated or implemented."""

    established: Collection[str]
    their_papers: Collection[str]
    papers: Mapping[str, PaperProfile]
    framework_keys: Collection[str]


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
        ids = {candidate.arxiv_id for candidate in candidates if candidate.arxiv_id}
        papers = [known.papers[arxiv_id] for arxiv_id in ids if arxiv_id in known.papers]
        if not is_established and _is_no_papers_name(name, text, papers, known):
            doubted.append(DoubtedName(name))
        elif other := context.linked_id(name, text, found.unresolved):
            doubted.append(DoubtedName(name, candidates, other))
        elif context.is_emphasis(name, text) if is_established else _is_weak(name, text, papers):
            doubted.append(DoubtedName(name, candidates))
    return doubted


def _is_no_papers_name(name: str, text: str, papers: list[PaperProfile], known: KnownNames) -> bool:
    key = name_key(name)
    is_main_name = any(
        paper.arxiv_id in known.their_papers or key in (name_key(n.name) for n in paper.names[:1])
        for paper in papers
    )
    return (
        key in known.framework_keys
        or is_everyday(name, is_main_name=is_main_name)
        or context.is_part_of_a_longer_name(name, text)
        or context.is_emphasis(name, text)
    )


def _is_weak(name: str, text: str, papers: list[PaperProfile]) -> bool:
    """It counts only where the text treats it as the name of a piece of work."""
    is_loose = bool(papers) and all(_only_uses(paper, name_key(name)) for paper in papers)
    is_a_word = context.is_plain_capitals(name) or (name.isalpha() and name.istitle())
    return (is_loose or is_a_word) and not context.is_presented(name, text)


def _only_uses(paper: PaperProfile, key: str) -> bool:
    """An abstract may not have coined a further name that it does not spell out."""
    return any(name_key(name.name) == key and not name.expansion for name in paper.names[1:])
