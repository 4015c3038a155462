"""The status of every paper and method that an article or reading list names."""

import threading
from collections.abc import Sequence

from pydantic import Field
from sqlalchemy import select

from uptake.domain.arxiv_ids import cited_ids
from uptake.domain.errors import InputError
from uptake.domain.findings import Method
from uptake.domain.vocabulary import name_key
from uptake.names.finder import Finder, Reference
from uptake.names.lexicon import Clue
from uptake.queries.base import Record
from uptake.queries.framework.targets import Target, frameworks
from uptake.queries.lookup.article_text import listed_ids, plain_article
from uptake.queries.lookup.doubts import DoubtedName, KnownNames, doubted_names
from uptake.queries.lookup.names import is_established
from uptake.queries.method.check import Match, Named, method_matches, paper_match
from uptake.queries.method.summary import every_method
from uptake.queries.paper import summary as papers
from uptake.queries.snapshot import Snapshot
from uptake.store.facts.papers import load_profiles

MAX_PAPERS = 500
# Requests that arrive together wait for one finder, and do not each build their own.
_BUILDING = threading.Lock()


class Sighting(Match):
    found_by: Clue
    found_as: str = Field(description="The words or the id in the text.")


class SharedName(Record):
    """A name that may mean these, where nothing in the text decides."""

    text: str
    candidates: list[Named]
    linked_id: str | None = Field(
        default=None, description="The paper that the text gives for it, which is not stored here."
    )

    @property
    def why(self) -> str:
        if self.linked_id:
            return f"The text gives arXiv {self.linked_id} for it, which is not stored here."
        return "An arXiv id in the text would decide."


class Scan(Record):
    matches: list[Sighting] = Field(description="Those given by id, then the rest in order.")
    ambiguous: list[SharedName]
    unresolved: list[str] = Field(description="The arXiv ids that are not stored here.")


def scan(snapshot: Snapshot, article: str, targets: Sequence[Target]) -> Scan:
    """`article` is text, Markdown, HTML or BibTeX. No link in it is followed."""
    if not article.strip():
        raise InputError("There is no text to scan.")
    text = plain_article(article)
    listed = listed_ids(text)
    _refuse_too_many(len({*cited_ids(text), *listed}))
    with _BUILDING:
        finder, known = snapshot.remember(_build_finder)
    text = "\n".join([text, *(f"arXiv:{arxiv_id}" for arxiv_id in listed)])
    found = finder.find(text)
    distinct = {reference.arxiv_id or reference.method for reference in found.references}
    _refuse_too_many(len(distinct) + len(found.unresolved) + len(found.ambiguous))
    if doubted := doubted_names(found, text, known):
        # Their papers may still be named by title or expansion.
        found = finder.find(text, ignored={name_key(name.text) for name in doubted})
    sure = {reference.arxiv_id for reference in found.references if reference.arxiv_id}
    undecided = [DoubtedName(shared.text, shared.candidates) for shared in found.ambiguous]
    undecided += [
        name
        for name in doubted
        if name.candidates and sure.isdisjoint(paper.arxiv_id for paper in name.candidates)
    ]
    return Scan(
        matches=_sightings(snapshot, found.references, targets),
        ambiguous=_shared_names(snapshot, undecided),
        unresolved=list(found.unresolved),
    )


def _refuse_too_many(count: int) -> None:
    if count > MAX_PAPERS:
        raise InputError(f"The text names {count:,} papers; at most {MAX_PAPERS} can be scanned.")


def _sightings(
    snapshot: Snapshot, references: Sequence[Reference], targets: Sequence[Target]
) -> list[Sighting]:
    known = every_method(snapshot)
    methods = [known[reference.method] for reference in references if reference.method]
    matches = {match.method: match for match in method_matches(snapshot, methods, targets)}
    ids = [
        reference.arxiv_id
        for reference in references
        if reference.arxiv_id and not reference.method
    ]
    matches |= {
        paper.arxiv_id: paper_match(paper, targets) for paper in papers.by_id(snapshot, ids)
    }
    return [
        Sighting(**vars(match), found_by=reference.clue, found_as=reference.text)
        for reference in references
        if (match := matches.get(reference.method or reference.arxiv_id))
    ]


def _shared_names(snapshot: Snapshot, undecided: Sequence[DoubtedName]) -> list[SharedName]:
    known = every_method(snapshot)
    ids = {ref.arxiv_id for shared in undecided for ref in shared.candidates if ref.arxiv_id}
    titles = {paper.arxiv_id: paper.title for paper in papers.by_id(snapshot, ids)}

    def named(reference: Reference) -> Named:
        if reference.method:
            return Named.of(known[reference.method])
        title = titles.get(reference.arxiv_id or "") or reference.text
        return Named(method=None, name=title, arxiv_id=reference.arxiv_id, description=None)

    return [
        SharedName(
            text=shared.text,
            candidates=[*map(named, shared.candidates)],
            linked_id=shared.linked_id,
        )
        for shared in undecided
    ]


def _build_finder(snapshot: Snapshot) -> tuple[Finder, KnownNames]:
    methods = [
        Method(
            method.slug,
            method.name,
            method.origin,
            method.subject,
            method.published,
            method.arxiv_id,
            expansion=method.expansion,
            aliases=tuple(method.aliases),
            part_of=method.part_of,
        )
        for method in every_method(snapshot).values()
    ]
    stored = snapshot.connection.scalars(select(papers.paper.arxiv_id)).all()
    profiles = list(load_profiles(snapshot.connection, stored, with_starter=True))
    established = list(filter(is_established, every_method(snapshot).values()))
    known = KnownNames(
        {method.slug for method in established},
        {method.arxiv_id for method in established if method.arxiv_id},
        {paper.arxiv_id: paper for paper in profiles if paper.names},
        {name_key(framework.short_name) for framework in frameworks(snapshot).values()},
    )
    return Finder(methods, profiles), known
