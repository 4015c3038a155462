"""Read pull-request heads into facts. No database, no papers and no catalog."""

import logging
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from uptake.domain.arxiv_ids import cited_ids
from uptake.domain.code import Option, OptionKind
from uptake.domain.pulls import AddedOption, HeadStatus, PullHead
from uptake.options.declarations import OptionAtRow
from uptake.options.reader import (
    EXTRACTOR_VERSION,
    MAX_OPTIONS_IN_A_FILE,
    OptionReader,
    is_read_in_history,
)
from uptake.sources import git_pulls
from uptake.sources.git import Git
from uptake.sources.git_objects import MAX_MESSAGE_CHARACTERS, head_commit, read_blobs
from uptake.sources.git_pulls import BlobChange, PullCommit
from uptake.store.rows import batches

# Raise the second number whenever the same head would give other facts.
READER_VERSION = f"{EXTRACTOR_VERSION}.1"
# Beyond these, a head is a branch of its own or a botched rebase, not one contribution.
MAX_COMMITS = 250
MAX_FILES = 200
_MAX_SUBJECT_CHARACTERS = 200
# More than two, since each attempt that holds the bad head is slow.
_PARTS_OF_A_FAILED_BATCH = 10
_log = logging.getLogger(__name__)

_OptionKey = tuple[object, ...]


class HeadReader:
    """Reads heads against one commit of the default branch."""

    def __init__(self, git: Git, default: str) -> None:
        self._git = git
        self._default = default
        self._ranks = git_pulls.ancestry(git, default)
        self._merged = git_pulls.merged_numbers(git, default)

    def is_merged(self, number: int, head: str) -> bool:
        return number in self._merged or head in self._ranks

    def read(self, heads: Mapping[int, str]) -> list[PullHead]:
        """`heads` are not merged. One that cannot be read does not keep the others from it."""
        numbered = list(heads.items())
        try:
            return self._read_together(heads)
        except OSError:
            raise
        except Exception as error:
            # This raises if git or the directory is at fault, and no head.
            head_commit(self._git)
            if len(numbered) == 1:
                [(number, head)] = numbered
                _log.warning("Pull request %d at %s is unreadable: %.300r", number, head, error)
                return [PullHead(number, head, HeadStatus.UNREADABLE)]
        parts = batches(numbered, math.ceil(len(numbered) / _PARTS_OF_A_FAILED_BATCH))
        return [head for part in parts for head in self.read(dict(part))]

    def _read_together(self, heads: Mapping[int, str]) -> list[PullHead]:
        commits = git_pulls.side_commits(self._git, heads.values(), self._default)
        outlines = [self._outline(number, head, commits) for number, head in heads.items()]
        bases = {outline.head: outline.base for outline in outlines if outline.base}
        # In order of their bases, so that one version of a file is much like the one before.
        pairs = sorted(bases.items(), key=lambda pair: self._ranks[pair[1]])
        edits = git_pulls.read_edits(self._git, pairs)
        small = {head: changed for head, changed in edits.items() if len(changed) <= MAX_FILES}
        added = _added_options(self._git, small)
        counted = git_pulls.complete_heads(self._git, {h: small[h] for h in added if added[h]})
        sizes = git_pulls.read_sizes(self._git, [pair for pair in pairs if pair[0] in counted])

        def finish(outline: PullHead) -> PullHead:
            head = outline.head
            if outline.base is None:
                return outline
            if head not in added:
                status = HeadStatus.UNREADABLE if head in small else HeadStatus.TOO_LARGE
                return PullHead(outline.number, head, status)
            files, plus, minus = sizes.get(head, (len(edits[head]), None, None))
            return replace(
                outline, files=files, additions=plus, deletions=minus, options=added[head]
            )

        return [finish(outline) for outline in outlines]

    def _walk(
        self, head: str, commits: Mapping[str, PullCommit]
    ) -> tuple[list[PullCommit], str | None]:
        """The head's commits, newest first, and its base."""
        queue, seen = [head], {head}
        own: list[PullCommit] = []
        for sha in queue:
            if (commit := commits.get(sha)) and len(own) <= MAX_COMMITS:
                own.append(commit)
                queue += [parent for parent in commit.parents if parent not in seen]
                seen.update(commit.parents)
        return own, max(seen & self._ranks.keys(), key=self._ranks.__getitem__, default=None)

    def _outline(self, number: int, head: str, commits: Mapping[str, PullCommit]) -> PullHead:
        every, base = self._walk(head, commits)
        if len(every) > MAX_COMMITS:
            return PullHead(number, head, HeadStatus.TOO_LARGE)
        if base is None or not every:
            return PullHead(number, head, HeadStatus.UNREADABLE)
        own = [commit for commit in reversed(every) if _is_own(commit, number)]
        first = min(own or every, key=lambda commit: commit.written)
        messages = "\n".join(commit.message[:MAX_MESSAGE_CHARACTERS] for commit in own)
        return PullHead(
            number,
            head,
            HeadStatus.READ,
            base,
            started=first.written.date(),
            updated=every[0].committed.date(),
            author=first.author,
            commits=len(every),
            subjects=tuple(dict.fromkeys(_subject(c)[:_MAX_SUBJECT_CHARACTERS] for c in own)),
            cited=tuple(cited_ids(messages)),
        )


def _subject(commit: PullCommit) -> str:
    return commit.message.strip().partition("\n")[0]


def _is_own(commit: PullCommit, number: int) -> bool:
    """Not a merge, nor another pull request's commit that a rebase or a branch brought along."""
    return len(commit.parents) < 2 and git_pulls.numbers_in(_subject(commit)) <= {number}


def _added_options(
    git: Git, edits: Mapping[str, Sequence[BlobChange]]
) -> dict[str, tuple[AddedOption, ...]]:
    """A head is left out if a source file of it cannot be read."""
    by_path: dict[str, list[tuple[str, BlobChange]]] = defaultdict(list)
    for head, changed in edits.items():
        for edit in changed:
            if is_read_in_history(edit.path):
                by_path[edit.path].append((head, edit))
    gained: dict[str, list[AddedOption]] = {head: [] for head in edits}
    lost: dict[str, set[_OptionKey]] = defaultdict(set)
    unreadable = set()
    for path, versions in _versions(git, by_path):
        for head, edit in by_path[path]:
            old, new = versions.get(edit.old or "", {}), versions.get(edit.new or "", {})
            if old is None or new is None:
                unreadable |= {head} if path.endswith(".py") else set()
                continue
            # A statement that is skipped on both sides hides nothing that the head adds.
            if path.endswith(".py") and any(
                identity[0] is OptionKind.SKIPPED for identity in old.keys() ^ new.keys()
            ):
                unreadable.add(head)
            lost[head].update(old.keys() - new.keys())
            gained[head] += [
                AddedOption(path, row + 1, option)
                for identity, (row, option) in new.items()
                if identity not in old and option.kind is not OptionKind.SKIPPED
            ]
    # What one file loses and another gains has only moved.
    return {
        head: tuple(sorted(e for e in options if _identity(e.path, e.option) not in lost[head]))
        for head, options in gained.items()
        if head not in unreadable
    }


def _versions(
    git: Git, by_path: Mapping[str, Sequence[tuple[str, BlobChange]]]
) -> Iterator[tuple[str, dict[str, dict[_OptionKey, OptionAtRow] | None]]]:
    """Each path with the options in each of its blobs, or None where one cannot be had."""
    blobs = {
        path: dict.fromkeys(blob for _, edit in edits for blob in (edit.old, edit.new) if blob)
        for path, edits in by_path.items()
    }
    contents = read_blobs(git, [blob for versions in blobs.values() for blob in versions])
    for path, shas in blobs.items():
        reader = OptionReader()
        yield path, {sha: _options(reader, path, next(contents)) for sha in shas}
    # Running it to its end checks git's exit status.
    next(contents, None)


def _options(
    reader: OptionReader, path: str, content: bytes | str
) -> dict[_OptionKey, OptionAtRow] | None:
    if isinstance(content, str):
        return None
    options: dict[_OptionKey, OptionAtRow] = {}
    found = reader.read(path, content)
    if len(found) > MAX_OPTIONS_IN_A_FILE and path.endswith(".py"):
        return None
    for row, option in found:
        identity = _identity(path, option)
        if option.kind is not OptionKind.TYPE_ALIAS and (
            identity not in options or (option.cited and not options[identity][1].cited)
        ):
            options[identity] = row, option
    return options


def _identity(path: str, option: Option) -> _OptionKey:
    if option.kind is OptionKind.ENTRYPOINT:
        return option.kind, path.rpartition("/")[2]
    return option[:4]
