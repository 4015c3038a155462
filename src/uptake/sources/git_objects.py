"""Commits, trees, tags and blobs as typed records."""

import datetime as dt
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

from uptake.domain.code import GitCommit
from uptake.domain.errors import SourceError
from uptake.sources.git import Git

EMPTY = "the repository is empty: its default branch has no commits"
MISSING = "its content is missing from the git directory"
MAX_FILE_BYTES = 1_000_000
TOO_LARGE = f"it is larger than {MAX_FILE_BYTES:,} bytes"
MAX_MESSAGE_CHARACTERS = 4000
MAX_AUTHOR_CHARACTERS = 200
MAX_TAG_CHARACTERS = 200
# The start of 2100. A bound that followed the clock would give other facts on each reading.
_LAST_TIMESTAMP = 4_102_444_800
_PULL_REQUEST = re.compile(r"\(#(\d{1,9})\)\s*$|^Merge pull request #(\d{1,9})")
_SUBMODULE = "160000"


@dataclass(frozen=True, slots=True)
class FileChange:
    """`blob` is None where the file is gone, or is no longer a regular file."""

    path: str
    blob: str | None


@dataclass(frozen=True, slots=True)
class Tag:
    name: str
    commit: str
    date: dt.date


@dataclass(frozen=True, slots=True)
class Tree:
    files: dict[str, str]
    submodules: dict[str, str]

    @property
    def pins(self) -> tuple[str, ...]:
        return tuple(self.submodules.values())


def head_commit(git: Git) -> str:
    if head := git.run("rev-parse", "--verify", "--quiet", "HEAD^{commit}", ok=(0, 1)).strip():
        return head
    raise SourceError(EMPTY)


def ancestors(git: Git, commit: str) -> list[tuple[str, str]]:
    """The id and message of each commit that it holds, merged branches included."""
    log = git.run("log", "-z", "--no-color", "--no-notes", "--format=%H%x00%B", commit, "--")
    fields = log.split("\0")
    return list(zip(fields[::2], fields[1::2], strict=False))


def first_parents(git: Git, head: str) -> list[str]:
    """Oldest first."""
    return git.run("rev-list", "--first-parent", "--reverse", head, "--").split()


def read_commits(
    git: Git, shas: Sequence[str], first_position: int
) -> list[tuple[GitCommit, list[FileChange]]]:
    """Each commit with what it changes against its first parent. No blob is opened."""
    if not shas:
        return []
    # With -z a message or path cannot hold the separator, so neither can forge a record.
    fields = iter(
        git.run(
            *("log", "--no-walk=unsorted", "--stdin", "--diff-merges=first-parent", "--root"),
            *("--raw", "-z", "--no-abbrev", "--no-renames", "--no-color", "--no-mailmap"),
            *("--no-notes", "--encoding=UTF-8", "--format=%H%x00%ct%x00%an%x00%B"),
            stdin="\n".join(shas).encode(),
        ).split("\0")
    )
    records: list[tuple[list[str], list[tuple[str, str]]]] = []
    for text in fields:
        if text.lstrip().startswith(":"):
            records[-1][1].append((text, next(fields)))
        elif text.strip():
            records.append(([text.strip(), next(fields), next(fields), next(fields)], []))
    return [
        (_commit(position, header, changes), [_change(*change) for change in changes])
        for position, (header, changes) in enumerate(records, first_position)
    ]


def _commit(position: int, header: list[str], changes: list[tuple[str, str]]) -> GitCommit:
    sha, timestamp, author, message = header
    number = _PULL_REQUEST.search(message.partition("\n")[0])
    statuses = [raw[-1] for raw, path in changes if path.endswith(".py")]
    return GitCommit(
        position=position,
        sha=sha,
        time=bounded_time(timestamp),
        author=author[:MAX_AUTHOR_CHARACTERS],
        message=message.strip()[:MAX_MESSAGE_CHARACTERS],
        pull_request=int(number[1] or number[2]) if number else None,
        new_sources=statuses.count("A") - statuses.count("D"),
        changed_files=len(changes),
    )


def _change(raw: str, path: str) -> FileChange:
    _, mode, _, blob, _ = raw.split()
    return FileChange(path, blob if mode.startswith("100") else None)


def bounded_time(timestamp: str) -> dt.datetime:
    """From 1970 to 2100, so that no sum with it overflows. Git prints nothing for an earlier."""
    # Unlike int(), float() takes any number of digits.
    seconds = float(timestamp) if timestamp.isdecimal() else 0
    return dt.datetime.fromtimestamp(min(seconds, _LAST_TIMESTAMP), dt.UTC)


def read_tree(git: Git, commit: str) -> Tree:
    files, submodules = {}, {}
    for entry in git.run("ls-tree", "-r", "-z", commit).split("\0")[:-1]:
        header, _, path = entry.partition("\t")
        mode, _, sha = header.split()
        if mode == _SUBMODULE:
            submodules[path] = sha
        elif mode.startswith("100"):
            files[path] = sha
    return Tree(files, submodules)


def read_tags(git: Git) -> list[Tag]:
    """Tags of commits, oldest first. An annotated tag has its own date."""
    # The raw line of its creator, because git dies on a date that it cannot format or sort.
    fields = "%(refname:strip=2) %(objecttype) %(objectname) %(*objecttype) %(*objectname)"
    listing = git.run("for-each-ref", f"--format={fields} %(creator)", "refs/tags")
    dated = []
    # A tag's name holds no space, but may hold other kinds of white space.
    for line in filter(None, listing.split("\n")):
        name, kind, sha, target_kind, target, creator = line.split(" ", 5)
        if (target_kind or kind) == "commit" and _can_be_a_key(name):
            time = bounded_time(creator.rpartition("> ")[2].partition(" ")[0])
            dated.append((time, Tag(name, target or sha, time.date())))
    return [tag for _, tag in sorted(dated, key=lambda pair: pair[0])]


def _can_be_a_key(tag: str) -> bool:
    """Bytes that are not UTF-8 all decode to one character, so two such names may be the same."""
    return "\ufffd" not in tag and len(tag) <= MAX_TAG_CHARACTERS


def read_blobs(git: Git, shas: Sequence[str]) -> Iterator[bytes | str]:
    """Each blob in order, or in its place the reason why it cannot be had."""
    with git.stream("cat-file", "--batch", "--buffer", stdin="\n".join(shas).encode()) as output:
        while (content := _next_blob(output)) is not None:
            yield content


@contextmanager
def blob_reader(git: Git) -> Iterator[Callable[[str], bytes | str]]:
    """Like `read_blobs`, for a caller that learns from one file which to read next."""
    with git.converse("cat-file", "--batch") as (questions, answers):

        def read(sha: str) -> bytes | str:
            try:
                questions.write(f"{sha}\n".encode())
                questions.flush()
            except BrokenPipeError:
                content = None
            else:
                content = _next_blob(answers)
            if content is None:
                raise SourceError(f"git cat-file ended before it gave {sha}")
            return content

        yield read


def _next_blob(output: IO[bytes]) -> bytes | str | None:
    header = output.readline().split()
    if not header:
        return None
    if header[-1] == b"missing":
        return MISSING
    if (size := int(header[-1])) > MAX_FILE_BYTES:
        for offset in range(0, size + 1, MAX_FILE_BYTES):
            output.read(min(MAX_FILE_BYTES, size + 1 - offset))
        return TOO_LARGE
    content = output.read(size)
    # Without its closing newline, it was cut short.
    return content if output.read(1) else None
