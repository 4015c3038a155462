"""Everything known about methods before any code is looked at."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from uptake.catalog.entries import MethodEntry
from uptake.catalog.spellings import Spelling
from uptake.domain.papers import PaperProfile
from uptake.domain.vocabulary import Subject, name_key
from uptake.matching.by_spelling import SpellingIndex
from uptake.matching.links import Link, Rank, Rule

# A word that this many titles use as a word is no distinctive name.
_TITLES_OF_A_COMMON_WORD = 4


@dataclass(frozen=True, slots=True)
class Candidate:
    """A method that goes by some name. A common name counts only as a whole value."""

    target: str
    arxiv_id: str | None
    expansion: str | None
    published: dt.date | None
    subject: Subject
    in_catalog: bool
    is_common: bool


class Knowledge:
    def __init__(self, papers: Iterable[PaperProfile], catalog: Mapping[str, MethodEntry]) -> None:
        self.papers = {paper.arxiv_id: paper for paper in papers}
        self.catalog = catalog
        self.spellings = SpellingIndex(self._spellings("options", Rank.SPELLING))
        self.related = SpellingIndex(self._spellings("related_options", Rank.RELATED))
        self.slugs_of_paper: dict[str, list[str]] = defaultdict(list)
        self.names: dict[str, list[Candidate]] = {}
        self._title_words = Counter(
            word.lower()
            for paper in self.papers.values()
            for word in paper.title.replace("-", " ").split()
            if word[1:].islower()
        )
        for slug, entry in catalog.items():
            self._add_entry(slug, entry)
        for paper in self.papers.values():
            if paper.subject and paper.arxiv_id not in self.slugs_of_paper:
                self._add_paper(paper, paper.subject)

    def target_of(self, arxiv_id: str) -> str | None:
        """The one method that citing this paper can mean, if there is one."""
        if slugs := self.slugs_of_paper.get(arxiv_id):
            wholes = [slug for slug in slugs if not self.catalog[slug].part_of]
            return wholes[0] if len(wholes) == 1 else None
        paper = self.papers.get(arxiv_id)
        return arxiv_id if paper and paper.subject else None

    def paper_of(self, target: str) -> str | None:
        return self.catalog[target].arxiv_id if target in self.catalog else target

    def whole_of(self, target: str) -> str | None:
        return self.catalog[target].part_of if target in self.catalog else None

    def names_of(self, target: str) -> list[str]:
        if entry := self.catalog.get(target):
            return [entry.name, *entry.aliases]
        return [coined.name for coined in self.papers[target].names]

    def published(self, target: str) -> dt.date | None:
        paper = self.papers.get(self.paper_of(target) or "")
        return paper.submitted if paper else self.catalog[target].published

    def is_common_word(self, key: str) -> bool:
        return self._title_words[key] >= _TITLES_OF_A_COMMON_WORD

    def _spellings(self, field: str, rank: int) -> Iterator[tuple[Spelling, Link]]:
        for slug, entry in self.catalog.items():
            for position, spelling in enumerate(getattr(entry, field)):
                yield spelling, Link(slug, Rule.SPELLING, rank + position)

    def _add_entry(self, slug: str, entry: MethodEntry) -> None:
        if entry.arxiv_id:
            self.slugs_of_paper[entry.arxiv_id].append(slug)
        facts = (slug, entry.arxiv_id, entry.expansion, self.published(slug), entry.subject, True)
        self._add(entry.name, Candidate(*facts, entry.common_name or " " in entry.name))
        for other in filter(None, (entry.expansion, *entry.aliases)):
            self._add(other, Candidate(*facts, True))

    def _add_paper(self, paper: PaperProfile, subject: Subject) -> None:
        for coined in paper.names:
            facts = (paper.arxiv_id, paper.arxiv_id, coined.expansion, paper.submitted, subject)
            for name in filter(None, (coined.name, coined.expansion)):
                is_common = self.is_common_word(name_key(name)) or len(name_key(name)) < 3
                self._add(name, Candidate(*facts, False, is_common))

    def _add(self, name: str, candidate: Candidate) -> None:
        holders = self.names.setdefault(name_key(name), [])
        if all(each.target != candidate.target for each in holders):
            holders.append(candidate)
