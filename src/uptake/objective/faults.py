"""Mistakes in a profile that show only against the trees that it was read from."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from uptake.catalog.entries import MethodEntry
from uptake.catalog.profiles.format import KeyConstraint, Lack, ProfileRule
from uptake.catalog.profiles.loading import AnchoredProfile
from uptake.objective.rulebook import Rulebook


def profile_faults(anchored: AnchoredProfile, methods: Mapping[str, MethodEntry]) -> Iterator[str]:
    profile = anchored.profile
    named = {slug for rule in profile.rules for slug in rule.turns_on}
    named |= {slug for lack in profile.lacks for slug in lack.methods}
    yield from (f"{slug} is no method of the catalog" for slug in sorted(named - methods.keys()))
    in_force, unanchored = set(), defaultdict(list)
    for tree in anchored.trees:
        rulebook = Rulebook(anchored, tree, tree.commit, tree.anchors)
        for part in rulebook.parts:
            in_force.add(id(part))
            if rulebook.cite(part) is None:
                unanchored[id(part)].append(tree.name)
    for part in profile.anchored:
        if id(part) not in in_force:
            yield f"{describe(part)} is in force in no release"
        if trees := unanchored.get(id(part)):
            yield f"{describe(part)} has no anchor in {trees[0]} to {trees[-1]}"
    used = {name for part in profile.anchored for name in part.anchors}
    yield from (f"no rule has the anchor {name}" for name in profile.anchors if name not in used)


def describe(part: ProfileRule | KeyConstraint | Lack) -> str:
    if isinstance(part, Lack):
        return f"the lack of {', '.join(part.methods)}"
    if isinstance(part, KeyConstraint):
        return f"the check of {part.key}"
    condition = f" by {', '.join(part.when)}" if part.when else ""
    return f"the rule for {', '.join((*part.turns_on, *part.gives))}{condition}"
