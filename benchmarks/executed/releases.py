"""The wheels that are run, and the rules that Uptake applies to each."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmarks.executed.git_copies import tree_at
from uptake.catalog.profiles.fingerprints import ProfiledTree
from uptake.catalog.profiles.loading import SHIPPED, AnchoredProfile, load_profile
from uptake.domain.schema import Schema
from uptake.domain.trees import SourceTree
from uptake.objective.anchors import fingerprint_of
from uptake.objective.coverage import rulebook_at
from uptake.objective.rulebook import Rulebook
from uptake.schema.reader import SchemaReader
from uptake.sources.trees import installed_tree

# By the name of the wheel, which is also that of the profile.
READ = {
    "verl": "0.9.0 0.8.0 0.7.1 0.7.0 0.6.1 0.6.0 0.5.0",
    "trl": "1.9.0 1.8.0 1.6.0 1.0.0 0.29.1 0.26.2 0.24.0 0.22.0 0.19.0",
    "openrlhf": "0.11.0 0.10.2 0.9.10 0.8.11",
    "ms-swift": "4.5.2 3.12.6",
    "areal": "1.0.4 1.0.3",
    "skyrl": "0.3.0 0.2.0",
    "slime": "0.3.1 0.2.4",
    "nemo-rl": "0.7.0 0.6.0",
}
# What is run of those that no wheel has. AReaL's only one was built later than its tag.
FROM_GIT = {"areal": ("areal/",), "slime": ("slime/",), "nemo-rl": ("nemo_rl/", "examples/")}
# Published after the git copies that the profiles were read from.
NEWER = {
    "verl": "0.9.1",
    "trl": "1.14.2 1.20.0",
    "openrlhf": "0.11.2",
    "ms-swift": "4.6.0",
    "areal": "1.0.4",
    "skyrl": "0.5.0",
}


@dataclass(frozen=True)
class Wheel:
    name: str
    version: str

    def __str__(self) -> str:
        return f"{self.name}=={self.version}"

    @property
    def anchored(self) -> AnchoredProfile:
        return load_profile(SHIPPED / f"{self.name}.toml")

    @property
    def tag(self) -> ProfiledTree:
        names = (f"v{self.version}", f"{self.name}-v{self.version}")
        return next(tree for tree in self.anchored.trees if tree.name in names)


def wheels(versions: dict[str, str]) -> list[Wheel]:
    return [Wheel(name, version) for name in versions for version in versions[name].split()]


def rulebook_of_tag(wheel: Wheel, root: Path) -> Rulebook:
    """A rule holds in it only if the wheel has the code that the tag has."""
    if wheel.name in FROM_GIT:
        return Rulebook(wheel.anchored, wheel.tag, "", wheel.tag.anchors)
    anchors = wheel.anchored.profile.anchors.values()
    found = fingerprint_of(_installed(wheel, root), anchors)
    # Recipes are in no wheel, and are taken from the tag.
    found = {identity: code or wheel.tag.anchors[identity] for identity, code in found.items()}
    return Rulebook(wheel.anchored, wheel.tag, "", found)


def rulebook_of_copy(wheel: Wheel, root: Path) -> Rulebook | None:
    """As for a package that a user has installed."""
    anchored, tree = wheel.anchored, _installed(wheel, root)

    @cache
    def schema_at(commit: str) -> Schema:
        if not commit:
            return SchemaReader().read(tree)
        with tree_at(anchored.profile.framework, commit) as earlier:
            return SchemaReader().read(earlier)

    fingerprint = fingerprint_of(tree, anchored.profile.anchors.values())
    return rulebook_at(anchored, "", fingerprint, schema_at)


def _installed(wheel: Wheel, root: Path) -> SourceTree:
    return installed_tree(root, [wheel.name.removeprefix("ms-")])
