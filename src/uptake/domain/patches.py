"""What commits change in the code of the objective, as read from git."""

from dataclasses import dataclass, field

from uptake.domain.advisories import CodeArea

# The alternatives of a condition, each `key`, `key=value`, or `?` for one that is neither.
Guard = tuple[str, ...]


@dataclass(slots=True)
class Edit:
    """The statements that a commit changed in one function, under the same conditions.

    `scope` has the enclosing class and functions, and `registered` the names that their decorators
    give them. `names` are the statements' identifiers, and `new_names` those that came or went.
    It `computes` if one of them does arithmetic on a part of the objective.
    `before` and `after` are statements to look for in a release's tree. `flawed_in` and
    `mended_in` have a bit for each release where they were found, by its place in the shipments.
    """

    path: str
    scope: tuple[str, ...]
    registered: tuple[str, ...]
    guards: tuple[Guard, ...]
    area: CodeArea
    computes: bool
    removed: int
    added: int
    names: tuple[str, ...]
    new_names: tuple[str, ...]
    before: tuple[str, ...]
    after: tuple[str, ...]
    flawed_in: int = 0
    mended_in: int = 0


@dataclass(slots=True)
class Patch:
    """A first-parent commit that changes what such code does."""

    position: int
    edits: list[Edit]


@dataclass(frozen=True, slots=True)
class Shipment:
    """What a release's history holds of a repository.

    It has the first `reach` commits of the default branch. `picks` identify its other commits: by
    sha, by the sha that they were picked from, and by title.
    """

    tag: str
    commit: str
    reach: int
    picks: frozenset[str]


@dataclass(slots=True)
class PatchFacts:
    """The patches of one repository, up to the commit `head`."""

    head: str = ""
    patches: list[Patch] = field(default_factory=list)
    shipments: list[Shipment] = field(default_factory=list)
