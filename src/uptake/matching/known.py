"""Everything known about methods before any code is looked at."""

import copy
import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from uptake.catalog.entries import MethodEntry
from uptake.catalog.spellings import Spelling
from uptake.domain.papers import CoinedName, PaperProfile
from uptake.domain.vocabulary import PaperKind, Subject, name_key
from uptake.matching.linking.by_spelling import SpellingIndex
from uptake.matching.linking.links import MethodLink, Rank, Rule

# A word that this many titles use as a word is no distinctive name.
_TITLES_OF_A_COMMON_WORD = 4
# A name in this many titles is a household one, which code uses for much else than the method.
_TITLES_OF_A_HOUSEHOLD_NAME = 15
_CLOSING_PHRASE = re.compile(r"(?:[A-Z][a-z]+ ){2}(?:Estimation|Optimi[sz]ation)$")
_ABOUT_RL = re.compile(r"reinforce|policy|reward|advantage|preference|RLHF|sampling", re.IGNORECASE)
_NO_METHODS = (PaperKind.SYSTEMS, PaperKind.APPLICATION)


@dataclass(frozen=True, slots=True)
class MethodCandidate:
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
        self.names: dict[str, list[MethodCandidate]] = {}
        self._title_words = Counter(
            re.findall(r"\w+", " ".join(paper.title for paper in self.papers.values()))
        )
        for slug, entry in catalog.items():
            self._add_entry(slug, entry)
        for paper in self.papers.values():
            if paper.subject and paper.arxiv_id not in self.slugs_of_paper:
                self._add_paper(paper, paper.subject)

    def target_of(self, arxiv_id: str, for_plug_in: bool = False) -> str | None:
        """The one method that citing this paper can mean, if there is one."""
        if slugs := self.slugs_of_paper.get(arxiv_id):
            wholes = [slug for slug in slugs if not self.catalog[slug].part_of]
            # A paper is cited for its composite method, not for a side technique.
            wholes = list(filter(None, {self.whole_of(slug) for slug in slugs})) or wholes
            return wholes[0] if len(wholes) == 1 else None
        paper = self.papers.get(arxiv_id)
        if paper is None or paper.subject:
            return arxiv_id if paper else None
        if for_plug_in and paper.in_pool and paper.kind is PaperKind.APPLICATION:
            return arxiv_id
        # A study or a model report offers no method as such, but code may be written for it.
        is_about_rl = paper.in_pool or _ABOUT_RL.search(paper.title)
        return arxiv_id if is_about_rl and paper.kind not in _NO_METHODS else None

    def is_cited_by_its_paper(self, target: str) -> bool:
        """False for one part of a report, which is cited for many other things."""
        entry = self.catalog.get(target)
        paper = self.papers.get(entry.arxiv_id or "") if entry else None
        if entry is None or paper is None:
            return True
        names = filter(None, (entry.name, entry.expansion))
        return any(name_key(name) in name_key(paper.title) for name in names)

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
        return self._title_words[key] + self._title_words[key.title()] >= _TITLES_OF_A_COMMON_WORD

    def is_household_name(self, key: str) -> bool:
        return self._title_words[key.upper()] >= _TITLES_OF_A_HOUSEHOLD_NAME

    def _spellings(self, field: str, rank: int) -> Iterator[tuple[Spelling, MethodLink]]:
        for slug, entry in self.catalog.items():
            for position, spelling in enumerate(getattr(entry, field)):
                yield spelling, MethodLink(slug, Rule.SPELLING, rank + position)

    def _add_entry(self, slug: str, entry: MethodEntry) -> None:
        shares_paper = entry.only_by_profile and entry.arxiv_id in self.slugs_of_paper
        if entry.arxiv_id and not shares_paper:
            self.slugs_of_paper[entry.arxiv_id].append(slug)
        if entry.only_by_profile:
            return
        facts = (slug, entry.arxiv_id, entry.expansion, self.published(slug), entry.subject, True)
        self._add(entry.name, MethodCandidate(*facts, entry.common_name))
        for other in filter(None, (entry.expansion, *entry.aliases)):
            self._add(other, MethodCandidate(*facts, True))

    def _add_paper(self, paper: PaperProfile, subject: Subject) -> None:
        for coined in paper.names:
            facts = (paper.arxiv_id, paper.arxiv_id, coined.expansion, paper.submitted, subject)
            key = name_key(coined.name)
            is_phrase = " " in coined.name and coined.name.split()[-1][1:].islower()
            is_common = (
                is_phrase or len(key) < 3 or self.is_common_word(key) or self.is_household_name(key)
            )
            self._add(coined.name, MethodCandidate(*facts, False, is_common))
            if coined.expansion:
                self._add(coined.expansion, MethodCandidate(*facts, False, True))

    def with_cited(self, cited: Iterable[str]) -> "Knowledge":
        """Older papers that a framework cites go by their names, or by their titles' initials."""
        wider = copy.copy(self)
        wider.papers, wider.names = dict(self.papers), dict(self.names)
        for arxiv_id in sorted(cited):
            paper = self.papers.get(arxiv_id)
            if paper is None or self.target_of(arxiv_id) != arxiv_id:
                continue
            if not paper.names and (phrase := _CLOSING_PHRASE.search(paper.title)):
                name = "".join(word[0] for word in phrase[0].split())
                paper = replace(paper, names=(CoinedName(name, phrase[0]),))
                wider.papers[arxiv_id] = paper
            if paper.subject or not paper.in_pool:
                wider._add_paper(paper, paper.subject or Subject.RL)
        return wider

    def _add(self, name: str, candidate: MethodCandidate) -> None:
        holders = self.names.get(key := name_key(name), [])
        if all(holder.target != candidate.target for holder in holders):
            self.names[key] = [*holders, candidate]
