"""Follow a linked option back to the names that it had before."""

from collections import defaultdict
from collections.abc import Iterator

from uptake.matching.codebase import Codebase, OptionOccurrence
from uptake.matching.linking.context import RuleContext
from uptake.matching.linking.links import LinkedOption, MethodLink, Rank, Rule
from uptake.matching.linking.signatures import DECLARED
from uptake.options.words import words

_ALIKE = 0.6
_BOUNDS = {"high", "higher", "low", "max", "min", "upper", "lower"}
_SHORTEST_TELLING_NOTE = 6


def by_rename(context: RuleContext) -> Iterator[LinkedOption]:
    """An option that leaves in the commit and file where a like one arrives was renamed."""
    codebase = context.codebase
    left: dict[tuple[str, str], list[OptionOccurrence]] = defaultdict(list)
    for old in context.unlinked:
        if old.removed and old.option.kind in DECLARED:
            left[old.removed.sha, old.span.path].append(old)
    pending = list(context.linked)
    while pending:
        new, link = pending.pop()
        gone = left.get((new.added.sha, new.span.path))
        if not gone or codebase.birth(new).added is not new.added:
            continue
        likeness = {old: _likeness(new, old) for old in gone}
        best = max(likeness, key=likeness.__getitem__)
        if likeness[best] >= _ALIKE and not _outlives(codebase, best, new):
            gone.remove(best)
            renamed = MethodLink(link.target, Rule.RENAME, Rank.INFERRED, link.value)
            yield LinkedOption(best, renamed)
            pending.append(LinkedOption(codebase.birth(best), renamed))


def _likeness(new: OptionOccurrence, old: OptionOccurrence) -> float:
    if new.signature.value != old.signature.value:
        return 0
    was, now = (set(words(occurrence.signature.keys[0])) for occurrence in (old, new))
    if now & _BOUNDS and not was & _BOUNDS:
        # One key was split into two, which is something new.
        return 0
    notes = [set(words(occurrence.option.note)) for occurrence in (new, old)]
    if min(map(len, notes)) >= _SHORTEST_TELLING_NOTE:
        return _overlap(*notes)
    return _overlap(*(set(words(occurrence.signature.identity[0])) for occurrence in (new, old)))


def _overlap(first: set[str], second: set[str]) -> float:
    return len(first & second) / (len(first | second) or 1)


def _outlives(codebase: Codebase, old: OptionOccurrence, successor: OptionOccurrence) -> bool:
    return any(
        occurrence.option.kind in DECLARED
        and occurrence.facts is successor.facts
        and occurrence.span.covers(successor.span.first)
        for occurrence in codebase.by_identity[old.signature.identity]
    )
