"""Read a repository's history, head and releases into facts. No database: it runs in a worker."""

import re
from collections.abc import Iterator, Sequence

from uptake.domain.code import GitCommit, OptionKind, ReleaseTag, Track
from uptake.domain.versions import stable_version
from uptake.options.declarations import OptionAtRow
from uptake.options.examples import read_examples
from uptake.options.nesting import config_past_limit
from uptake.options.paths import Role, role_of
from uptake.options.reader import OptionReader, is_read_in_history, skipped
from uptake.options.spans import SpanTracker
from uptake.options.unread import KeyReaders
from uptake.sources.git import Git
from uptake.sources.git_objects import (
    MISSING,
    FileChange,
    Tag,
    read_blobs,
    read_commits,
    read_tags,
    read_tree,
)

# Findings about a whole tree are filed under this path.
_WHOLE_TREE = ""
# The options of versions of files. None where one is wanted and has not been met yet.
ParsedChanges = dict[FileChange, list[OptionAtRow] | None]


def versions_in(git: Git, tags: Sequence[Tag]) -> ParsedChanges:
    """Most of what a release holds is met in the history first, and need not be parsed twice."""
    return dict.fromkeys(
        FileChange(path, blob)
        for tag in tags
        for path, blob in read_tree(git, tag.commit).files.items()
        if _is_read_in_releases(path)
    )


def read_history(
    git: Git,
    shas: Sequence[str],
    first_position: int,
    track: Track,
    parsed: ParsedChanges | None = None,
) -> list[GitCommit]:
    """Adds the commits `shas` to `track`, which holds the spans that were open before them."""
    commits = read_commits(git, shas, first_position)
    changes = [
        (commit.position, change)
        for commit, changed in commits
        for change in changed
        if is_read_in_history(change.path)
    ]
    tracker, reader = SpanTracker(track), OptionReader()
    contents = _contents(git, [change for _, change in changes])
    for (position, change), content in zip(changes, contents, strict=True):
        found = _options(reader, tracker, change, content)
        tracker.see(position, change.path, found)
        if parsed and change in parsed and isinstance(content, bytes):
            parsed[change] = found
    return [commit for commit, _ in commits]


def read_head(git: Git, head: str, history: Track) -> Track:
    trees = _TreeReader(git, Track(), {}, {})
    trees.read(0, read_tree(git, head).files, with_options=False)
    trees.note_unread_keys(0, history)
    return trees.tracker.track


def stable_tags(git: Git, pattern: str | None) -> list[Tag]:
    return [
        tag
        for tag in read_tags(git)
        if stable_version(tag.name) and (pattern is None or re.match(pattern, tag.name))
    ]


def read_releases(
    git: Git,
    tags: Sequence[Tag],
    last: ReleaseTag | None,
    track: Track,
    parsed: ParsedChanges | None = None,
) -> list[ReleaseTag]:
    """Adds the trees of `tags` to `track`, which holds the spans that were open at `last`."""
    trees = _TreeReader(git, track, read_tree(git, last.commit).files if last else {}, parsed or {})
    releases = []
    for position, tag in enumerate(tags, last.position + 1 if last else 0):
        tree = read_tree(git, tag.commit)
        trees.read(position, tree.files, with_options=True)
        trees.note_unread_keys(position, track)
        releases.append(ReleaseTag(position, tag.name, tag.commit, tag.date, tree.pins))
    return releases


class _TreeReader:
    """Reads whole trees, each as its difference from the one before."""

    def __init__(
        self, git: Git, track: Track, tracked_files: dict[str, str], parsed: ParsedChanges
    ) -> None:
        self._parsed = parsed
        self.tracker = SpanTracker(track)
        self._git = git
        self._options = OptionReader()
        self._readers = KeyReaders()
        # With no blob, so that each is read once more to learn which keys it reads.
        self._files = dict.fromkeys(tracked_files, "")

    def read(self, position: int, files: dict[str, str], with_options: bool) -> None:
        changes = [
            FileChange(path, files.get(path))
            for path in sorted(files.keys() | self._files.keys())
            if role_of(path) and files.get(path) != self._files.get(path)
        ]
        self._files = files
        for change, content in zip(changes, _contents(self._git, changes), strict=True):
            path, text = change.path, content if isinstance(content, bytes) else b""
            examples = read_examples(path, text)
            if role_of(path) is Role.SOURCE:
                self._readers.see(path, text)
            else:
                self.tracker.see_configs(position, path, examples)
            if with_options and _is_read_in_releases(path):
                if (found := self._parsed.get(change)) is None:
                    found = _options(self._options, self.tracker, change, content)
                ways_in = [pair for pair in found if pair[1].kind is not OptionKind.CITATION]
                self.tracker.see(position, path, ways_in)
            elif not with_options and not is_read_in_history(path) and not examples:
                # The history notes the other files that are skipped, but never reads examples.
                # One that gave settings was parsed, so it is not parsed again to ask why not.
                reason = content if isinstance(content, str) else config_past_limit(path, text)
                self.tracker.see(position, path, [_unread(change, reason)] if reason else [])

    def note_unread_keys(self, position: int, declared: Track) -> None:
        present = [span for span in declared.spans if span.end is None]
        self.tracker.see(position, _WHOLE_TREE, self._readers.unread(present))


def _is_read_in_releases(path: str) -> bool:
    return is_read_in_history(path) and role_of(path) is not Role.DOC


def _contents(git: Git, changes: Sequence[FileChange]) -> Iterator[bytes | str | None]:
    """For each change the file's content, or why it cannot be had, or None where it is gone."""
    blobs = read_blobs(git, [change.blob for change in changes if change.blob])
    for change in changes:
        yield next(blobs) if change.blob else None
    # Running it to its end checks git's exit status.
    next(blobs, None)


def _options(
    reader: OptionReader, tracker: SpanTracker, change: FileChange, content: bytes | str | None
) -> list[OptionAtRow]:
    path = change.path
    if content is None:
        reader.forget(path)
        return []
    if isinstance(content, bytes):
        return reader.read(path, content)
    # A file that we cannot read has not lost its options.
    spans = (s for s in tracker.open_spans(path) if s.option.kind is not OptionKind.SKIPPED)
    return [*((span.line - 1, span.option) for span in spans), _unread(change, content)]


def _unread(change: FileChange, reason: str) -> OptionAtRow:
    """A missing blob is named, so that a later sync can look for it."""
    row, option = skipped(reason)
    return row, option._replace(key=change.blob or "") if reason == MISSING else option
