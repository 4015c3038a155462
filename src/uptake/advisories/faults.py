"""Mistakes in a file of advisories that show only against the history and the method catalog."""

from collections.abc import Collection, Iterator

from uptake.catalog.advisories.format import SHORT_SHA
from uptake.catalog.advisories.loading import ReadCommits


def advisory_faults(
    read: ReadCommits, shas: Collection[str], tags: Collection[str], methods: Collection[str]
) -> Iterator[str]:
    known = {sha[:SHORT_SHA] for sha in shas}
    introducing = (entry.introduced for entry in read.entries.values())
    for commit in filter(None, (*read.entries, *sorted(read.harmless), read.through, *introducing)):
        if commit[:SHORT_SHA] not in known:
            yield f"{commit} is no first-parent commit of the default branch"
    for commit, entry in read.entries.items():
        for tag in (entry.since, entry.not_before):
            if tag and tag not in tags:
                yield f"{commit}: {tag} is no stable release"
        yield from (
            f"{commit}: {slug} is no method" for slug in entry.methods if slug not in methods
        )
