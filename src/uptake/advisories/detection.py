"""Whether a commit that nobody has read is an advisory, by its edits and its title."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from uptake.advisories.diffs.areas import area_of
from uptake.advisories.titles import (
    named_area,
    says_crash,
    says_default,
    says_extension,
    says_repair,
    says_rework_alone,
    says_upkeep,
)
from uptake.domain.advisories import AdvisoryKind, CodeArea, Effect
from uptake.domain.patches import Edit
from uptake.domain.vocabulary import Tier
from uptake.options.paths import tier_of

# More changed statements than this are a new feature or a new structure, not a new number.
_MAX_STATEMENTS_OF_A_CHANGE = 40


@dataclass(frozen=True)
class Detection:
    """`edits` are those that it rests on."""

    kind: AdvisoryKind
    effect: Effect
    edits: Sequence[Edit]

    @property
    def area(self) -> CodeArea:
        return Counter(edit.area for edit in self.edits).most_common(1)[0][0]

    @property
    def trainers(self) -> tuple[str, ...]:
        """Empty unless every edit is in a trainer's class."""
        classes = {edit.scope[0] if edit.scope else "" for edit in self.edits}
        in_trainers = all(name.endswith("Trainer") for name in classes)
        return tuple(sorted(classes)) if in_trainers else ()


def detect(title: str, edits: Sequence[Edit], of_methods: Sequence[Edit] = ()) -> Detection | None:
    """`of_methods` are the edits to a method's own code."""
    if says_upkeep(title):
        return None
    if says_repair(title):
        effect = Effect.CRASH if says_crash(title) else Effect.SILENT
        telling = [edit for edit in edits if edit in of_methods or _is_of_objective(edit)]
        telling = telling or list(edits if named_area(title) else ())
        return Detection(AdvisoryKind.FIX, effect, telling) if telling else None
    telling = _changing(title, [edit for edit in edits if tier_of(edit.path) is not Tier.RECIPE])
    return Detection(AdvisoryKind.CHANGE, Effect.SILENT, telling) if telling else None


def _is_of_objective(edit: Edit) -> bool:
    """To mention a reward or a log-probability is not enough: most code passes them on."""
    return edit.computes or edit.area is CodeArea.DEFAULT or bool(area_of(edit.scope[-1:]))


def _changing(title: str, edits: list[Edit]) -> list[Edit]:
    """The edits by which a commit that is no repair changes a run."""
    if says_rework_alone(title):
        return []
    is_small = sum(edit.removed + edit.added for edit in edits) <= _MAX_STATEMENTS_OF_A_CHANGE
    is_feature = says_extension(title) and not says_default(title)
    is_named = named_area(title) is not None
    # A feature wraps the arithmetic in a new branch far more often than it changes it.
    may_replace = is_small and (is_named or not is_feature)
    telling = [
        edit
        for edit in edits
        if edit.area is CodeArea.DEFAULT or (may_replace and edit.computes and edit.removed)
    ]
    return telling or (edits if is_named and not is_feature else [])
