"""Read from git what each commit changes in the code of the objective. No database."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from uptake.advisories.changes import ChangedFunction, FileVersions, changed_functions
from uptake.advisories.selection import is_compared
from uptake.sources.git import Git
from uptake.sources.git_objects import read_blobs
from uptake.sources.git_patches import read_modifications


def changed_code(
    git: Git, is_thorough: Mapping[str, bool]
) -> Iterator[tuple[str, list[ChangedFunction]]]:
    """Each commit that changes any. `is_thorough` has the commits, and how closely to look."""
    modified = [
        change
        for change in read_modifications(git, list(is_thorough))
        if is_compared(change.path, is_thorough[change.commit])
    ]
    blobs = read_blobs(git, [blob for one in modified for blob in (one.old_blob, one.new_blob)])
    versions = zip(modified, blobs, blobs, strict=True)
    for sha, changes in groupby(versions, lambda version: version[0].commit):
        files = (
            FileVersions(change.path, old, new)
            for change, old, new in changes
            if isinstance(old, bytes) and isinstance(new, bytes)
        )
        if functions := changed_functions(files, is_thorough[sha]):
            yield sha, functions
