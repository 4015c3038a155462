"""What is kept of a commit's changes: enough to judge it, and to look for it in a release."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from uptake.advisories.diffs.areas import computes
from uptake.advisories.diffs.changes import ChangedFunction
from uptake.advisories.diffs.guards import guards_in, registered_in
from uptake.advisories.diffs.probes import probe
from uptake.advisories.diffs.statements import IDENTIFIER, FlatStatement, squashed
from uptake.domain.advisories import CodeArea
from uptake.domain.patches import Edit

# Raise it with any change to what is extracted: all patches are then read again.
READER_VERSION = 4
_PROBES = 3
_MAX_NAMES = 60
_MAX_EDITS = 40


def edits_of(functions: Sequence[ChangedFunction]) -> list[Edit]:
    edits = [edit for function in functions for edit in _edits(function)]
    return sorted(edits, key=lambda edit: not edit.computes)[:_MAX_EDITS]


def _edits(function: ChangedFunction) -> Iterator[Edit]:
    groups: dict[tuple[str, ...], tuple[list[FlatStatement], list[FlatStatement]]]
    groups = defaultdict(lambda: ([], []))
    for side, statements in enumerate((function.removed, function.added)):
        for statement in statements:
            # A longer list of values changes nothing for those that it had.
            is_condition = statement.guards[-1:] == (statement.text,)
            groups[statement.guards[: -1 if is_condition else None]][side].append(statement)
    old, new = (
        squashed(" ".join(statement.text for statement in side))
        for side in (function.before, function.after)
    )
    for headings, (went, came) in groups.items():
        had, has = _names(went), _names(came)
        yield Edit(
            function.path,
            function.scope,
            registered_in(headings),
            guards_in(headings),
            function.area or CodeArea.OTHER,
            computes=any(computes(statement.text) for statement in went + came),
            removed=len(went),
            added=len(came),
            names=tuple(sorted(had | has))[:_MAX_NAMES],
            new_names=tuple(sorted(had ^ has))[:_MAX_NAMES],
            before=_probes(went or _neighbours(came, function), new),
            after=tuple(text for text in _probes(came, old) if text not in old),
        )


def _names(statements: Iterable[FlatStatement]) -> set[str]:
    found = {name for statement in statements for name in IDENTIFIER.findall(statement.text)}
    return found - {"self", "torch"}


def _neighbours(added: list[FlatStatement], function: ChangedFunction) -> list[FlatStatement]:
    """Where statements were only added, the flaw is in the code around them."""
    had, came = {statement.text for statement in function.before}, set(added)
    kept = [statement for statement in function.after if statement in came or statement.text in had]
    pairs = [pair for pair in pairwise(kept) if (pair[0] in came) != (pair[1] in came)]
    return [statement for pair in pairs for statement in pair if statement not in came]


def _probes(statements: list[FlatStatement], other_side: str) -> tuple[str, ...]:
    """The longest, and of those the ones that tell the two sides apart."""
    found = sorted(set(map(probe, statements)) - {""}, key=lambda text: (-len(text), text))
    telling = [text for text in found[: 3 * _PROBES] if text not in other_side]
    return tuple((telling or found)[:_PROBES])
