"""Read what commits change in the objective, and which releases have them. No database."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from uptake.advisories.diffs.edits import edits_of
from uptake.advisories.diffs.probes import is_flawed, is_mended, searchable
from uptake.advisories.diffs.selection import Scrutiny
from uptake.advisories.titles import (
    is_in_history,
    is_worth_comparing,
    title_of,
    unique_title,
)
from uptake.domain.code import GitCommit, RepositoryFacts
from uptake.domain.patches import Edit, Patch, PatchFacts, Shipment
from uptake.pipeline.code.changed_code import changed_code
from uptake.sources.git import Git
from uptake.sources.git_objects import read_blobs
from uptake.sources.git_patches import blobs_at, commits_lacking, side_commits, straight_ancestors

# A file name that more folders than this have held does not identify a moved file.
_MAX_FORMER_PATHS = 4


def read_patches(
    git: Git, code: RepositoryFacts, releases: dict[str, str], known: PatchFacts
) -> PatchFacts:
    """`known` with what is new. `releases` gives each tag's commit in this repository."""
    positions = {commit.sha: commit.position for commit in code.commits}
    if known.head not in positions:
        # Never read, or the branch was rewritten.
        known = PatchFacts()
    patches, shipments = known.patches, known.shipments
    if any(releases.get(shipment.tag) != shipment.commit for shipment in shipments):
        # A tag was moved or deleted.
        shipments = []
        for edit in (edit for patch in patches for edit in patch.edits):
            edit.flawed_in = edit.mended_in = 0
    seen = {shipment.tag for shipment in shipments}
    shipments = shipments + [
        _shipment(git, tag, commit, code.commits, positions)
        for tag, commit in releases.items()
        if tag not in seen
    ]
    new = list(_patches(git, code.commits[positions.get(known.head, -1) + 1 :]))
    unchecked = (
        (number, shipment.commit, patch)
        for number, shipment in enumerate(shipments)
        for patch in (new if shipment.tag in seen else patches + new)
        if not is_in_history(code.commits[patch.position], shipment)
    )
    _check_trees(git, unchecked, {span.path for span in code.history.spans})
    return PatchFacts(code.commits[-1].sha, patches + new, shipments)


def _patches(git: Git, commits: Sequence[GitCommit]) -> Iterator[Patch]:
    chosen = {commit.sha: commit for commit in commits if is_worth_comparing(commit)}
    looks = {sha: Scrutiny.of(title_of(commit)) for sha, commit in chosen.items()}
    for sha, functions in changed_code(git, looks):
        yield Patch(chosen[sha].position, edits_of(functions))


def _shipment(
    git: Git, tag: str, commit: str, branch: Sequence[GitCommit], positions: dict[str, int]
) -> Shipment:
    if commit in positions:
        return Shipment(tag, commit, positions[commit] + 1, frozenset())
    # Most release branches are short and straight, which spares a walk of the whole history.
    forks = (positions[sha] + 1 for sha in straight_ancestors(git, commit) if sha in positions)
    reach = next(forks, 0) or len(branch) - commits_lacking(git, commit, branch[-1].sha)
    side = side_commits(git, commit, branch[reach - 1].sha if reach else None)
    picks = (pick for c in side for pick in (c.sha, *c.picked_from, unique_title(c.subject)))
    return Shipment(tag, commit, reach, frozenset(filter(None, picks)))


def _check_trees(git: Git, unchecked: Iterable[tuple[int, str, Patch]], paths: set[str]) -> None:
    """Looks for each edit's statements in its file, in releases whose history lacks the patch."""
    namesakes: dict[str, list[str]] = defaultdict(list)
    for path in sorted(paths):
        namesakes[path.rpartition("/")[2]].append(path)
    wanted: dict[tuple[int, str, str], list[Edit]] = defaultdict(list)
    for number, commit, patch in unchecked:
        for edit in patch.edits:
            wanted[number, commit, edit.path].append(edit)
    homes = {}
    for place in wanted:
        former = namesakes[place[2].rpartition("/")[2]]
        homes[place] = [place[2], *(former if len(former) <= _MAX_FORMER_PATHS else ())]
    asked = list({(place[1], path) for place, found in homes.items() for path in found})
    blobs = dict(zip(asked, blobs_at(git, asked), strict=True))
    by_blob: dict[str, list[tuple[int, list[Edit]]]] = defaultdict(list)
    for (number, commit, path), edits in wanted.items():
        found = (blobs[commit, home] for home in homes[number, commit, path])
        if blob := next(filter(None, found), None):
            by_blob[blob].append((1 << number, edits))
    for checks, content in zip(by_blob.values(), read_blobs(git, list(by_blob)), strict=True):
        _mark(checks, searchable(content) if isinstance(content, bytes) else "")


def _mark(checks: list[tuple[int, list[Edit]]], code: str) -> None:
    verdicts: dict[int, tuple[bool, bool]] = {}
    for bit, edits in checks:
        for edit in edits:
            if id(edit) not in verdicts:
                verdicts[id(edit)] = is_flawed(edit, code), is_mended(edit, code)
            flawed, mended = verdicts[id(edit)]
            edit.flawed_in |= bit * flawed
            edit.mended_in |= bit * mended
