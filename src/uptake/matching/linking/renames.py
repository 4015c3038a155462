"""Follow a linked option back to the names that it had before."""

from collections import defaultdict
from collections.abc import Iterator

from uptake.matching.codebase import Codebase, OptionOccurrence
from uptake.matching.linking.context import RuleContext
from uptake.matching.linking.links import LinkedOption, MethodLink, Rank, Rule
from uptake.matching.linking.signatures import DECLARED
from uptake.renames.detector import KeyRecord, find_renames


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
        before = {
            _key(old): old for old in gone[::-1] if old.signature.value == new.signature.value
        }
        renames = find_renames(reversed(before), [_key(new)])
        if renames and not _outlives(codebase, best := before[renames[0].old], new):
            gone.remove(best)
            renamed = MethodLink(link.target, Rule.RENAME, Rank.INFERRED, link.value)
            yield LinkedOption(best, renamed)
            pending.append(LinkedOption(codebase.birth(best), renamed))


def _key(occurrence: OptionOccurrence) -> KeyRecord:
    return KeyRecord(occurrence.signature.identity[0], help=occurrence.option.note)


def _outlives(codebase: Codebase, old: OptionOccurrence, successor: OptionOccurrence) -> bool:
    return any(
        occurrence.option.kind in DECLARED
        and occurrence.facts is successor.facts
        and occurrence.span.covers(successor.span.first)
        for occurrence in codebase.by_identity[old.signature.identity]
    )
