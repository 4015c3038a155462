"""What the author of a profile needs: its anchors' code in each release, and a record of that."""

import difflib
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from uptake.catalog.loading import load_catalog
from uptake.catalog.profiles.fingerprints import HEAD, ProfiledTree, format_trees
from uptake.catalog.profiles.format import Profile
from uptake.catalog.profiles.loading import load_profile, parse_profile, record_beside
from uptake.domain.code import ReleaseTag
from uptake.domain.errors import InputError
from uptake.domain.versions import in_version_order
from uptake.objective.anchors import Excerpt, excerpts_in
from uptake.objective.faults import profile_faults
from uptake.pipeline.code.reading import stable_tags
from uptake.settings import Settings
from uptake.sources.git_copies import last_copy
from uptake.sources.git_objects import head_commit
from uptake.sources.trees import commit_trees


def record_profile(settings: Settings, path: Path) -> list[str]:
    """Declares the anchors' code as read, in each release from `since` on. Gives the faults."""
    trees = [
        ProfiledTree(
            release.tag,
            release.commit,
            release.date.isoformat(),
            {identity: excerpt.code if excerpt else None for identity, excerpt in excerpts.items()},
        )
        for release, excerpts in _excerpts(settings, parse_profile(path))
    ]
    record_beside(path).write_text(format_trees(trees), encoding="utf-8")
    methods = load_catalog(settings.operator_catalog).methods
    return list(profile_faults(load_profile(path), methods))


def anchor_histories(settings: Settings, path: Path, names: Sequence[str]) -> Iterator[str]:
    """Each anchor's statements as they first were, then each change to them."""
    profile = parse_profile(path)
    if strangers := set(names) - profile.anchors.keys():
        raise InputError(f"{path} has no anchor {min(strangers)}.")
    anchors = {name: profile.anchors[name] for name in names or profile.anchors}
    trees = list(_excerpts(settings, profile.model_copy(update={"anchors": anchors})))
    for name, anchor in anchors.items():
        versions = ((release.tag, excerpts[anchor.identity]) for release, excerpts in trees)
        earlier: list[str] = []
        for _, group in groupby(versions, lambda pair: pair[1] and pair[1].code.digest):
            (first, excerpt), *later = group
            place = f"{excerpt.code.path}:{excerpt.code.line}" if excerpt else "not found"
            yield f"## {name}, {first}{f' to {later[-1][0]}' if later else ''}: {place}"
            lines = excerpt.text.split("\n") if excerpt else []
            if earlier and lines:
                yield from list(difflib.unified_diff(earlier, lines, lineterm="", n=1))[2:]
            else:
                yield from lines
            earlier = lines


def _excerpts(
    settings: Settings, profile: Profile
) -> Iterator[tuple[ReleaseTag, dict[str, Excerpt | None]]]:
    framework = load_catalog(settings.operator_catalog).framework(profile.framework)
    main, *recipes = (
        last_copy(settings.git_url, settings.clones, name) for name in framework.repositories
    )
    tags = stable_tags(main.git, framework.release_tags)
    releases = in_version_order(ReleaseTag(0, tag.name, tag.commit, tag.date) for tag in tags)
    head = head_commit(main.git)
    releases.append(ReleaseTag(0, HEAD, head, main.as_of(head)))
    names = [release.tag for release in releases]
    if profile.since not in names:
        raise InputError(f"since: {framework.title} has no stable release {profile.since}.")
    with commit_trees(main.git, [copy.git for copy in recipes]) as trees:
        for release in releases[names.index(profile.since) :]:
            yield release, excerpts_in(trees.at(release.commit), profile.anchors.values())
