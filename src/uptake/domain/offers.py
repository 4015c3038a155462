"""How a framework offers a method: all that must be typed, and what that rests on."""

from dataclasses import dataclass, field

from uptake.domain.objective import AnswerBasis, How
from uptake.domain.usage import Setting
from uptake.domain.vocabulary import Tier


@dataclass(frozen=True, slots=True)
class EnableSetting:
    """One that is not `required` is a suggestion, such as its paper's value."""

    key: str
    value: str
    text: str
    required: bool = True


@dataclass(frozen=True, slots=True)
class Enable:
    """`text` is the block to paste, and `entry` the module, script or trainer that takes it.

    `lacks` has the titles of a recipe's parts that the block misses, by facet or slug; unless
    `is_whole`, some of them define it. With `true_of`, the code has changed since that release.
    """

    entry: str | None
    settings: tuple[EnableSetting, ...]
    text: str
    notes: tuple[str, ...] = ()
    lacks: dict[str, str] = field(default_factory=dict)
    true_of: str | None = None
    is_whole: bool = True

    @property
    def suggested(self) -> list[EnableSetting]:
        return [setting for setting in self.settings if not setting.required]


@dataclass(frozen=True, slots=True)
class CodePlace:
    commit: str
    path: str
    line: int


@dataclass(frozen=True, slots=True)
class ProfiledOffer:
    """`settings` are those that select the method, and `place` is the code that computes it."""

    enable: Enable
    how: How
    basis: AnswerBasis
    tier: Tier
    settings: tuple[Setting, ...]
    place: CodePlace | None
    is_combination: bool = False


@dataclass(frozen=True, slots=True)
class Denial:
    """With a `place` the profile says so, and without one it only has no route."""

    note: str = ""
    place: CodePlace | None = None


@dataclass(frozen=True, slots=True)
class ChangedRule:
    rule: str
    true_of: str
    place: CodePlace


@dataclass(frozen=True)
class TreeOffers:
    """What a profile says of one release or, with an empty `release`, of the default branch.

    `inputs` is a digest of all that it was worked out from. The mappings are by slug.
    """

    framework: str
    release: str
    inputs: str
    offers: dict[str, ProfiledOffer] = field(default_factory=dict)
    denials: dict[str, Denial] = field(default_factory=dict)
    changed_rules: tuple[ChangedRule, ...] = ()
    was_read: bool = True

    @property
    def rules_out(self) -> bool:
        """Whether having no route shows that a method is not there."""
        return not self.changed_rules
