"""Read from git what each commit changes in the code of the objective. No database."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from uptake.advisories.diffs.changes import ChangedFunction, FileVersions, changed_functions
from uptake.advisories.diffs.selection import Scrutiny, is_compared
from uptake.sources.git import Git
from uptake.sources.git_objects import read_blobs
from uptake.sources.git_patches import read_modifications


def changed_code(
    git: Git, commits: Mapping[str, Scrutiny]
) -> Iterator[tuple[str, list[ChangedFunction]]]:
    """Each commit that changes any."""
    modified = [
        change
        for change in read_modifications(git, list(commits))
        if is_compared(change.path, commits[change.commit].is_thorough)
    ]
    blobs = read_blobs(
        git, [blob for change in modified for blob in (change.old_blob, change.new_blob)]
    )
    versions = zip(modified, blobs, blobs, strict=True)
    for sha, changes in groupby(versions, lambda version: version[0].commit):
        files = (
            FileVersions(change.path, old, new)
            for change, old, new in changes
            if isinstance(old, bytes) and isinstance(new, bytes)
        )
        if functions := changed_functions(files, commits[sha]):
            yield sha, functions
