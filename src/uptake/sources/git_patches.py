"""What commits modify, and what of a branch a release holds."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from uptake.sources.git import Git

PICKED_FROM = re.compile(r"cherry picked from commit ([0-9a-f]{40,64})")
_MAX_SIDE_COMMITS = 2000
_NEAR = 60


class Modification(NamedTuple):
    commit: str
    path: str
    old_blob: str
    new_blob: str


class SideCommit(NamedTuple):
    sha: str
    subject: str
    picked_from: list[str]


def read_modifications(git: Git, shas: Sequence[str]) -> Iterator[Modification]:
    """The regular files that each commit changes in place, against its first parent."""
    if not shas:
        return
    fields = iter(
        git.run(
            *("log", "--no-walk=unsorted", "--stdin", "--diff-merges=first-parent", "--raw", "-z"),
            *("--no-abbrev", "--no-renames", "--no-color", "--no-notes", "--format=%H"),
            stdin="\n".join(shas).encode(),
        ).split("\0")
    )
    commit = ""
    for text in map(str.strip, fields):
        if not text.startswith(":"):
            commit = text
            continue
        (old_mode, new_mode, old, new, _), path = text[1:].split(), next(fields)
        if old_mode.startswith("100") and new_mode.startswith("100"):
            yield Modification(commit, path, old, new)


def straight_ancestors(git: Git, commit: str) -> list[str]:
    """The commit and its nearest ancestors, as far as the first merge."""
    listing = git.run("rev-list", "--parents", "--first-parent", f"-n{_NEAR}", commit, "--")
    ancestors = []
    for sha, *parents in map(str.split, listing.splitlines()):
        ancestors.append(sha)
        if len(parents) > 1:
            break
    return ancestors


def commits_lacking(git: Git, commit: str, head: str) -> int:
    """How many first-parent commits of `head` are not in the history of `commit`."""
    return int(git.run("rev-list", "--first-parent", "--count", head, f"^{commit}", "--"))


def side_commits(git: Git, commit: str, base: str | None) -> list[SideCommit]:
    """The latest commits in the history of `commit` that are not in that of `base`."""
    listing = git.run(
        *("log", "-z", "--no-notes", "--encoding=UTF-8", "--format=%H%n%B"),
        *(f"--max-count={_MAX_SIDE_COMMITS}", commit, *([f"^{base}"] if base else []), "--"),
    )
    records = [record.partition("\n") for record in listing.split("\0") if record]
    return [
        SideCommit(sha, message.strip().partition("\n")[0][:300], PICKED_FROM.findall(message))
        for sha, _, message in records
    ]


def blobs_at(git: Git, places: Sequence[tuple[str, str]]) -> list[str | None]:
    """The blob of each commit and path, or None where there is none."""
    # One question a line. No tree has the path that a line break is replaced with.
    asked = "".join(f"{commit}:{path.replace(chr(10), '//')}\n" for commit, path in places)
    answers = git.run(
        "cat-file", "--batch-check=%(objecttype) %(objectname)", "--buffer", stdin=asked.encode()
    )
    return [line[5:] if line.startswith("blob ") else None for line in answers.split("\n")[:-1]]
