"""Whether a head is there to add a method, or only carries its code or its name along.

Nobody has reviewed a head, so a link that would do on the default branch needs a second sign.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from uptake.domain.code import OptionKind
from uptake.domain.pulls import PullHead
from uptake.domain.vocabulary import Tier, name_key
from uptake.matching.known import Knowledge
from uptake.matching.linking.links import LinkedOption, Rank, Rule
from uptake.matching.linking.signatures import Shape
from uptake.options.words import ADDS, SWITCH_WORDS, phrases, words

_LONGEST_ACRONYM = 5
# A long-lived branch names everything once.
_SUBJECTS_FOR_EACH_NAMING = 20
_SMALL_COMMITS, _SMALL_FILES = 10, 15
_FOCUSED_COMMITS, _FOCUSED_FILES = 50, 40
_IN_ANY_OPTION = SWITCH_WORDS | {"type", "mode", "loss", "model"}
_ONLY_CHANGES = re.compile(r"\W*(?:fix|refactor|remove|revert|rename|move)", re.IGNORECASE)


@dataclass(frozen=True)
class Intent:
    """What one head says about one method."""

    head: PullHead
    knowledge: Knowledge
    target: str

    @property
    def naming_subjects(self) -> list[str]:
        keys = {name_key(name) for name in self.knowledge.names_of(self.target)}
        naming = [
            subject for subject in self.head.subjects if not keys.isdisjoint(phrases(subject))
        ]
        return naming if len(naming) * _SUBJECTS_FOR_EACH_NAMING >= len(self.head.subjects) else []

    @property
    def title(self) -> str:
        subjects = self.naming_subjects or self.head.subjects
        return min(subjects, key=lambda subject: not ADDS.search(subject), default="")

    def meant(self, linked: Sequence[LinkedOption]) -> list[LinkedOption]:
        """The links that the head's own words, citations or size bear out."""
        in_catalog = self.target in self.knowledge.catalog
        is_named, is_cited = bool(self.naming_subjects), self._is_cited()
        if is_named and (is_cited or in_catalog):
            return list(linked)
        if is_named:
            return list(filter(_selects_by_name, linked)) if self._is_announced() else []
        if is_cited and self._is_within(_FOCUSED_COMMITS, _FOCUSED_FILES):
            # Catalog papers are cited for many things, and the catalog knows their options.
            rules = {Rule.NAME, Rule.FOLDER, Rule.SPELLING if in_catalog else Rule.CITATION}
            return [option for option in linked if option.link.rule in rules]
        if in_catalog and self._is_within(_SMALL_COMMITS, _SMALL_FILES):
            return [
                option for option in linked if _is_core_setting(option) and self._speaks_of(option)
            ]
        return []

    def _is_cited(self) -> bool:
        paper = self.knowledge.paper_of(self.target)
        return paper in self.head.cited or any(
            option.kind is OptionKind.CITATION and option.value == paper
            for _, _, option in self.head.options
        )

    def _is_announced(self) -> bool:
        """An acronym that its paper writes in mixed case may be a word in any other: RePO."""
        subjects = [subject for subject in self.naming_subjects if not _ONLY_CHANGES.match(subject)]
        return any(
            name in subject
            if len(name) <= _LONGEST_ACRONYM and not name.isupper()
            else name_key(name) in phrases(subject)
            for name in self.knowledge.names_of(self.target)
            for subject in subjects
        )

    def _speaks_of(self, linked: LinkedOption) -> bool:
        """As "Sync the reference model" does of `sync_ref_model`."""
        signature = linked.occurrence.signature
        own = set(words(f"{signature.keys[0]} {signature.value}")) - _IN_ANY_OPTION
        return not own.isdisjoint(words(" ".join(self.head.subjects)))

    def _is_within(self, commits: int, files: int) -> bool:
        head = self.head
        return bool(head.subjects) and head.commits <= commits and head.files <= files


def _selects_by_name(linked: LinkedOption) -> bool:
    link = linked.link
    return link.rule in (Rule.NAME, Rule.FOLDER) and link.rank != Rank.NAME_IN_KEY


def _is_core_setting(linked: LinkedOption) -> bool:
    occurrence, link = linked
    is_setting = (
        occurrence.signature.shape in (Shape.CHOICE, Shape.KEY)
        and occurrence.tier is not Tier.RECIPE
    )
    return is_setting and link.rule in (Rule.NAME, Rule.SPELLING)
