"""Decide which paper a framework means by a name. On a toss-up, none."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from uptake.domain.code import Span
from uptake.domain.vocabulary import Subject, name_key
from uptake.matching.codebase import Codebase, OptionOccurrence
from uptake.matching.known import Knowledge, MethodCandidate
from uptake.matching.linking.by_name import NameUse
from uptake.matching.linking.links import Rank, Rule
from uptake.matching.linking.signatures import Shape
from uptake.options.words import is_algorithmic, words

# Code may precede its paper. Without a citation we believe it only of a catalog method.
_LEAD = {True: dt.timedelta(days=150), False: dt.timedelta(days=7)}
_PREFERENCE = re.compile(
    r"dpo|pref(?!ix|etch|ill)|chosen|rejected|kto|cpo|orpo|pair|rlhf|stage|spin|sppo", re.I
)
_SHORTEST_UNCITED_NAME = 4
_SHORTEST_EXPANSION = 20
_SPELLED_OUT = re.compile(r"\b(?:[A-Z][a-z]+[ -]){2,6}(?:Optimi[sz]ation|Estimation)\b")


class NameSupport(IntEnum):
    NONE = 0
    CITED_SOMEWHERE = 1
    SPELLED_OUT = 2
    CITED_BESIDE = 3


class NamedOption(NamedTuple):
    occurrence: OptionOccurrence
    use: NameUse


@dataclass(frozen=True)
class NameUsage:
    """All the options of one framework that carry one name."""

    codebase: Codebase
    key: str
    uses: list[NamedOption]

    @property
    def since(self) -> dt.date:
        return min(self.codebase.known_since(occurrence) for occurrence, _ in self.uses)

    @property
    def is_whole(self) -> bool:
        return any(use.is_whole for _, use in self.uses)

    @property
    def is_only_a_file_name(self) -> bool:
        return all(use.rank == Rank.ENTRYPOINT for _, use in self.uses)

    @property
    def is_only_in_plain_keys(self) -> bool:
        """As in `prime_monitor`: the start of a key that is not about the algorithm."""
        return all(
            use.rank == Rank.NAME_IN_KEY and not is_algorithmic(occurrence.option.key)
            for occurrence, use in self.uses
        )

    def supported(self, candidates: Sequence[MethodCandidate]) -> list[MethodCandidate]:
        """The candidates with the most support in this framework, if any has some."""
        beside = self.cited_beside()
        text = name_key(" ".join(self._notes()))
        support = {candidate: self._support(candidate, beside, text) for candidate in candidates}
        best = max(support.values(), default=NameSupport.NONE)
        if best is NameSupport.CITED_SOMEWHERE and any(
            candidate.in_catalog for candidate in candidates
        ):
            # A reading list does not take a name from the method that is known by it.
            return [
                candidate for candidate in candidates if support[candidate] and candidate.in_catalog
            ]
        return [candidate for candidate in candidates if best and support[candidate] == best]

    def cited_beside(self) -> set[str]:
        first = min(
            (occurrence for occurrence, _ in self.uses),
            key=lambda occurrence: occurrence.added.time,
        )
        cited = set(self.codebase.cited_in_messages.get(first.added.sha, ()))
        folders: set[str] = set()
        for occurrence, _ in self.uses:
            cited.update(*(span.cited_since for span in self._with_its_class(occurrence)))
            folders.update(
                f for f in occurrence.folders if self.key in name_key(f.rpartition("/")[2])
            )
        if folders:
            for arxiv_id, occurrences in self.codebase.citations.items():
                if any(not folders.isdisjoint(occurrence.folders) for occurrence in occurrences):
                    cited.add(arxiv_id)
        return cited

    def credited(self, knowledge: Knowledge) -> list[MethodCandidate]:
        """Methods of other names that the options' notes both name and cite."""
        cited = self.cited_beside()
        said = {name_key(word) for note in self._notes() for word in note.split()} if cited else ()
        return [
            candidate
            for word in sorted(said)
            for candidate in knowledge.names.get(word, ())
            if candidate.arxiv_id in cited and not candidate.is_common
        ]

    def could_mean(self, candidate: MethodCandidate, oldest_use: dt.date) -> bool:
        """Whether date, expansion and neighbouring options allow an uncited candidate."""
        since = self.since if candidate.in_catalog else oldest_use
        if candidate.published and candidate.published - since > _LEAD[candidate.in_catalog]:
            return False
        if candidate.subject is Subject.PREFERENCE and not self._is_about_preferences():
            return False
        return not self._spells_out_another(candidate)

    def _support(self, candidate: MethodCandidate, beside: set[str], text: str) -> NameSupport:
        if candidate.arxiv_id in beside:
            return NameSupport.CITED_BESIDE
        expansion = name_key(candidate.expansion or "")
        if len(expansion) >= _SHORTEST_EXPANSION and expansion != self.key and expansion in text:
            return NameSupport.SPELLED_OUT
        is_cited = candidate.arxiv_id in self.codebase.cited
        return NameSupport.CITED_SOMEWHERE if is_cited else NameSupport.NONE

    def _notes(self) -> set[str]:
        return {
            span.option.note
            for occurrence, _ in self.uses
            for span in self._with_its_class(occurrence)
        }

    def _with_its_class(self, occurrence: OptionOccurrence) -> list[Span]:
        """The tag of a class in a union is described by that class."""
        option = occurrence.option
        if option.key != "type" or option.value != option.default:
            return [occurrence.span]
        around = (other.span for other in self.codebase.neighbours(occurrence))
        return [occurrence.span, *(span for span in around if span.option.value == option.owner)]

    def _is_about_preferences(self) -> bool:
        around = {
            f"{signature.keys[-1]} {signature.value}"
            for occurrence, _ in self.uses
            for signature in (other.signature for other in self.codebase.neighbours(occurrence))
            if signature.value != self.key or signature.shape is not Shape.CHOICE
        }
        around |= {f"{occurrence.span.path} {occurrence.option.key}" for occurrence, _ in self.uses}
        return any(map(_PREFERENCE.search, around | self._notes()))

    def _spells_out_another(self, candidate: MethodCandidate) -> bool:
        phrases = [found for note in self._notes() for found in _SPELLED_OUT.findall(note)]
        own = [phrase for phrase in phrases if _initials(phrase).endswith(self.key)]
        expected = name_key(candidate.expansion or "")[:6]
        return bool(own and expected) and not any(expected in name_key(phrase) for phrase in own)


def _initials(phrase: str) -> str:
    return "".join(word[0] for word in re.split("[ -]", phrase)).lower()


def meaning_of(
    usage: NameUsage, knowledge: Knowledge, established: Mapping[str, str], oldest_use: dt.date
) -> tuple[list[MethodCandidate], bool]:
    """What the name could mean here, and whether that is one method, beyond doubt."""
    candidates = knowledge.names[usage.key]
    chosen = _choose(usage, candidates, established, oldest_use)
    is_uncited = usage.is_whole and not usage.supported(candidates)
    if is_uncited and len(credited := usage.credited(knowledge)) == 1:
        chosen = credited
    return chosen, len(chosen) == 1 and (
        chosen[0].in_catalog
        or bool(usage.supported(chosen))
        or established.get(usage.key) == chosen[0].target
        or _needs_no_support(usage, chosen[0], knowledge)
    )


def _choose(
    usage: NameUsage,
    candidates: Sequence[MethodCandidate],
    established: Mapping[str, str],
    oldest_use: dt.date,
) -> list[MethodCandidate]:
    """One candidate is a decision, several a toss-up.

    `established` has the meaning that citations gave a name in other frameworks, and
    `oldest_use` is when any framework first had it.
    """
    is_strong = usage.is_whole and not usage.is_only_a_file_name
    candidates = [
        candidate
        for candidate in candidates
        if is_strong or not candidate.is_common or (usage.is_whole and candidate.in_catalog)
        if candidate.in_catalog or not usage.is_only_in_plain_keys
    ]
    if supported := usage.supported(candidates):
        known = [candidate for candidate in supported if candidate.in_catalog]
        return (
            known or [c for c in supported if c.target == established.get(usage.key)] or supported
        )
    for favoured in (
        [candidate for candidate in candidates if candidate.in_catalog],
        [candidate for candidate in candidates if candidate.target == established.get(usage.key)],
    ):
        if possible := [
            candidate for candidate in favoured if usage.could_mean(candidate, usage.since)
        ]:
            return possible
    return [candidate for candidate in candidates if usage.could_mean(candidate, oldest_use)]


def _needs_no_support(usage: NameUsage, candidate: MethodCandidate, knowledge: Knowledge) -> bool:
    """Whether a name alone, which only one paper could mean, is enough to claim it."""
    chooses_it = any(
        use.rank == Rank.NAMED_VALUE
        or (
            use.rank == Rank.CLASS
            and use.rule is Rule.NAME
            and _is_its_class(occurrence, use, knowledge)
        )
        for occurrence, use in usage.uses
    )
    distinctive = len(usage.key) >= _SHORTEST_UNCITED_NAME and not candidate.is_common
    credits_another = any(map(knowledge.target_of, usage.cited_beside()))
    return chooses_it and distinctive and not credits_another


def _is_its_class(occurrence: OptionOccurrence, use: NameUse, knowledge: Knowledge) -> bool:
    """KDPOTrainer in dpo/ is some kind of DPO, and AgentRLTrainer is only a description."""
    parts = words(occurrence.option.value)[:-1]
    is_plain = all(knowledge.is_common_word(w) or knowledge.is_household_name(w) for w in parts)
    return use.key in name_key(occurrence.span.path) and not is_plain
