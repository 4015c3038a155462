"""The entries that a profile may have. docs/maintainer/profiles.md explains each."""

from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from uptake.catalog.profiles.conditions import Conditions, keys_in
from uptake.catalog.profiles.formulas import Formula, parse_formula, references
from uptake.catalog.profiles.values import NULL, WrittenValue
from uptake.domain.digests import digest_of
from uptake.domain.objective import RULE_FACETS, FacetValue
from uptake.domain.vocabulary import Tier

# What a rule gives for a facet that its code does not settle, such as by a plug-in.
UNREAD = "unknown"
Texts = Annotated[tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]
Style = Literal["hydra", "flags", "valued_flags", "python", "yaml", "toml"]


class _ProfileModel(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Scoped(_ProfileModel):
    """True from the release `since` until `before`, of the entry points named or else of all."""

    since: str | None = None
    before: str | None = None
    entries: Texts = ()


class Anchor(_ProfileModel):
    """The statements of `symbol` that mention one of `names`, in the first `path` that has it."""

    path: Texts = Field(min_length=1)
    symbol: Texts = ("",)
    names: Texts = ()

    @cached_property
    def identity(self) -> str:
        return digest_of(self.path, self.symbol, self.names)[:12]


class ProfiledEntry(Scoped):
    name: str
    entry: str
    matches: Texts = ()
    style: Style
    template: str = "{settings}"
    tier: Tier = Tier.CORE
    base: Texts = ()
    lists: Texts = ()
    section: str | None = None
    when: Conditions = {}
    mandatory: dict[str, WrittenValue] = {}
    note: str | None = None


class ProfiledKey(Scoped):
    key: str = ""
    also: Texts = ()
    default: WrittenValue | None = None
    default_from: str | None = None
    fixed: WrittenValue | None = None
    example: WrittenValue | None = None
    plus: bool = False
    section: bool = False
    separator: str | None = None
    text: str | None = None
    slot: str = "settings"
    preamble: str | None = None


class ProfileRule(Scoped):
    when: Conditions = {}
    gives: dict[str, str | bool | int | float] = {}
    turns_on: Texts = ()
    suggest: dict[str, WrittenValue] = {}
    tier: Tier | None = None
    write: bool = True
    note: str | None = None
    anchors: Texts = Field(min_length=1)

    @cached_property
    def outcomes(self) -> dict[str, FacetValue | Formula]:
        return {facet: _outcome(facet, written) for facet, written in self.gives.items()}

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.outcomes or self.turns_on):
            raise ValueError("needs gives or turns_on")
        return self

    @cached_property
    def keys(self) -> set[str]:
        computed = {key.name for outcome in self.outcomes.values() for key in references(outcome)}
        return keys_in(self.when) | computed


class KeyConstraint(Scoped):
    key: str
    when: Conditions = {}
    needs: Conditions = {}
    code: Literal["needs", "conflict", "ignored", "invalid_value"] = "needs"
    severity: Literal["error", "warning", "note"] = "warning"
    message: str
    anchors: Texts = Field(min_length=1)

    @cached_property
    def keys(self) -> set[str]:
        return {self.key} | keys_in(self.when) | keys_in(self.needs)


class Lack(Scoped):
    """Methods that the code does not compute, whatever its options are called."""

    methods: Texts = Field(min_length=1)
    note: str | None = None
    anchors: Texts = Field(min_length=1)


def _variants(written: Any) -> Any:
    """A variant that names no key, and is not fixed, is the key before it with another default."""
    variants = [written] if isinstance(written, dict) else written
    if not (isinstance(variants, list) and all(isinstance(variant, dict) for variant in variants)):
        return variants
    filled: list[dict[str, Any]] = []
    for variant in variants:
        inherits = filled and not {"key", "fixed"} & variant.keys()
        earlier = filled[-1].items() if inherits else ()
        filled.append({k: v for k, v in earlier if k not in Scoped.model_fields} | variant)
    return filled


class Profile(_ProfileModel):
    framework: str
    since: str
    unread_entries: Texts = ()
    entries: tuple[ProfiledEntry, ...] = Field(min_length=1)
    anchors: dict[str, Anchor]
    keys: dict[str, Annotated[tuple[ProfiledKey, ...], BeforeValidator(_variants)]]
    rules: tuple[ProfileRule, ...]
    checks: tuple[KeyConstraint, ...] = ()
    lacks: tuple[Lack, ...] = ()
    # New spellings that nothing in the schemas gives away, of keys that no rule reads.
    successors: dict[str, str] = {}

    @property
    def anchored(self) -> tuple[ProfileRule | KeyConstraint | Lack, ...]:
        return (*self.rules, *self.checks, *self.lacks)

    @property
    def scoped(self) -> tuple[Scoped, ...]:
        variants = (variant for variants in self.keys.values() for variant in variants)
        return (*self.entries, *variants, *self.anchored)

    @model_validator(mode="after")
    def _refers_to_what_it_has(self) -> Self:
        keys = {name for rule in self.rules for name in (*rule.keys, *rule.suggest)}
        keys |= {name for check in self.checks for name in check.keys}
        keys |= {name for entry in self.entries for name in keys_in(entry.when)}
        keys |= {
            key.default_from for all_ in self.keys.values() for key in all_ if key.default_from
        }
        anchors = {name for part in self.anchored for name in part.anchors}
        entries = {name for part in self.scoped for name in part.entries}
        for section, strangers in (
            ("keys", keys - self.keys.keys()),
            ("anchors", anchors - self.anchors.keys()),
            ("entries", entries - {entry.name for entry in self.entries}),
        ):
            if strangers:
                raise ValueError(f"{section} lacks {', '.join(sorted(strangers))}")
        return self


def _outcome(name: str, written: str | float | bool) -> FacetValue | Formula:
    if not (facet := RULE_FACETS.get(name)):
        raise ValueError(f"{name!r} is no facet; they are {', '.join(RULE_FACETS)}")
    if written in (NULL, UNREAD):
        return None if written == NULL else UNREAD
    if not facet.choices:
        return parse_formula(written)
    if written not in facet.choices:
        raise ValueError(f"{name} cannot be {written!r}")
    return written
