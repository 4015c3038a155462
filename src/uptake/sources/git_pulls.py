"""Pull-request heads in a git directory. Each function asks git once for many heads."""

import datetime as dt
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from uptake.domain.errors import SourceError
from uptake.sources.git import Git
from uptake.sources.git_objects import MAX_AUTHOR_CHARACTERS, bounded_time

PULL_HEADS = "+refs/pull/*/head:refs/pull/*/head"
_HEAD_REF = re.compile(r"^commit (\w+) refs/pull/([1-9]\d{0,8})/head$", re.MULTILINE)
_NUMBER = re.compile(r"\(#(\d{1,9})\)|^Merge pull request #(\d{1,9})\b", re.MULTILINE)
_MERGE_SECONDS = 120
# Git holds a head's whole difference before it prints any, and trees that repeat can be endless.
_DIFF_SECONDS = 60
_MAX_MEMORY_BYTES = 512_000_000
_MISSING = "a file's content is missing from the git directory"

# A head and its base.
Pair = tuple[str, str]


@dataclass(frozen=True, slots=True)
class PullCommit:
    """A commit that the default branch does not have."""

    parents: tuple[str, ...]
    written: dt.datetime
    committed: dt.datetime
    author: str
    message: str


@dataclass(frozen=True, slots=True)
class BlobChange:
    """A blob is None on the side where the path is no regular file."""

    path: str
    old: str | None
    new: str | None


def pull_heads(git: Git) -> dict[int, str]:
    listing = git.run(
        "for-each-ref", "--format=%(objecttype) %(objectname) %(refname)", "refs/pull"
    )
    return {int(number): sha for sha, number in _HEAD_REF.findall(listing)}


def numbers_in(subjects: str) -> set[int]:
    """The pull requests that commit subjects, one a line, say they merge."""
    return {int(squashed or merged) for squashed, merged in _NUMBER.findall(subjects)}


def merged_numbers(git: Git, default: str) -> set[int]:
    return numbers_in(git.run("log", "--first-parent", "--format=%s", default, "--"))


def ancestry(git: Git, default: str) -> dict[str, int]:
    """Every commit of the default branch, with a rank above those of its ancestors."""
    shas = git.run("rev-list", "--topo-order", "--reverse", default, "--").split()
    return {sha: rank for rank, sha in enumerate(shas)}


def side_commits(git: Git, heads: Iterable[str], default: str) -> dict[str, PullCommit]:
    fields = git.run(
        *("log", "--stdin", "-z", "--no-color", "--no-mailmap", "--no-notes", "--encoding=UTF-8"),
        "--format=%H%x00%P%x00%at%x00%ct%x00%an%x00%B",
        stdin="\n".join([*heads, f"^{default}"]).encode(),
    ).split("\0")
    records = (fields[start : start + 6] for start in range(0, len(fields) - 1, 6))
    return {
        sha: PullCommit(
            tuple(parents.split()),
            bounded_time(written),
            bounded_time(committed),
            author[:MAX_AUTHOR_CHARACTERS],
            message,
        )
        for sha, parents, written, committed, author, message in records
    }


def read_edits(git: Git, pairs: Sequence[Pair]) -> dict[str, list[BlobChange]]:
    """The files that each head changes. No blob is opened."""
    edits: dict[str, list[BlobChange]] = {}
    current: list[BlobChange] = []
    fields = _diff(git, pairs, "--raw", "--no-abbrev", "--no-renames")
    for text in fields:
        if text.startswith(":"):
            old_mode, new_mode, old, new, _ = text[1:].split()
            current.append(BlobChange(next(fields), _blob(old_mode, old), _blob(new_mode, new)))
        else:
            current = edits[text] = []
    return edits


def _blob(mode: str, sha: str) -> str | None:
    return sha if mode.startswith("100") else None


def complete_heads(git: Git, edits: Mapping[str, Sequence[BlobChange]]) -> set[str]:
    """The heads whose changed files are all in the directory, before and after."""
    blobs = {
        head: {blob for edit in changed for blob in (edit.old, edit.new) if blob}
        for head, changed in edits.items()
    }
    asked = "\n".join(set().union(*blobs.values())).encode()
    answers = git.run("cat-file", "--batch-check", "--buffer", stdin=asked).splitlines()
    missing = {line.split()[0] for line in answers if line.endswith(" missing")}
    return {head for head, needed in blobs.items() if missing.isdisjoint(needed)}


def read_sizes(git: Git, pairs: Sequence[Pair]) -> dict[str, tuple[int, int, int]]:
    """Files changed, lines added and lines deleted, for heads that are complete."""
    counts: dict[str, list[tuple[int, int]]] = {}
    current: list[tuple[int, int]] = []
    fields = _diff(git, pairs, "--numstat", "--find-renames", "--no-ext-diff", "--no-textconv")
    for text in fields:
        if "\t" not in text:
            current = counts[text] = []
            continue
        added, deleted, path = text.split("\t", 2)
        current.append((0, 0) if added == "-" else (int(added), int(deleted)))
        if not path:
            # A rename: its two paths follow.
            next(fields), next(fields)
    return {
        head: (len(files), sum(file[0] for file in files), sum(file[1] for file in files))
        for head, files in counts.items()
    }


def _diff(git: Git, pairs: Sequence[Pair], *how: str) -> Iterator[str]:
    asked = "".join(f"{head} {base}\n" for head, base in pairs).encode()
    bounded = replace(git, timeout=_DIFF_SECONDS, max_memory=_MAX_MEMORY_BYTES)
    output = bounded.run("diff-tree", "--stdin", "--always", "-r", "-z", *how, stdin=asked)
    return iter(output.split("\0")[:-1])


@contextmanager
def scratch_copy(git: Git) -> Iterator[Git]:
    """An empty directory that borrows the objects of `git`, and has none of its configuration."""
    objects = git.run("rev-parse", "--path-format=absolute", "--git-path", "objects")
    with tempfile.TemporaryDirectory(prefix="uptake-merge-") as directory:
        scratch = Git(Path(directory), timeout=_MERGE_SECONDS)
        scratch.run("init", "--bare", "--quiet", "--template=")
        Path(directory, "objects", "info", "alternates").write_text(objects, encoding="utf-8")
        yield scratch


def conflicting_paths(scratch: Git, default: str, pair: Pair) -> tuple[str, ...]:
    """Raises `SourceError` where git cannot tell. It writes objects, so give it a scratch copy."""
    if not complete_heads(scratch, read_edits(scratch, [pair])):
        raise SourceError(_MISSING)
    tree, *paths = scratch.run(
        *("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", default, pair[0]),
        ok=(0, 1),
    ).split("\0")
    if not tree:
        raise SourceError("git could not merge the two commits")
    return tuple(dict.fromkeys(filter(None, paths)))
