"""Follow a linked option back to the names that it had before."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from uptake.matching.codebase import Codebase, Site, Way
from uptake.matching.linking.forms import DECLARED, Form
from uptake.matching.linking.links import Link, Rank, Rule
from uptake.options.words import words

_ALIKE = 0.6
_BOUNDS = {"high", "higher", "low", "max", "min", "upper", "lower"}
_SHORTEST_TELLING_NOTE = 6


def former_names(
    codebase: Codebase, linked: Iterable[tuple[Way, Link]], unlinked: Sequence[Way]
) -> Iterator[tuple[Form, Link]]:
    """An option that leaves in the commit and file where a like one arrives was renamed."""
    left: dict[tuple[str, str], list[Way]] = defaultdict(list)
    for site, form in unlinked:
        if site.removed and site.span.option.kind in DECLARED:
            left[site.removed.sha, site.span.path].append((site, form))
    pending = list(linked)
    while pending:
        (site, form), link = pending.pop()
        gone = left.get((site.added.sha, site.span.path))
        if not gone or codebase.birth(form).added is not site.added:
            continue
        likeness = {way: _likeness((site, form), way) for way in gone}
        best = max(likeness, key=likeness.__getitem__)
        if likeness[best] >= _ALIKE and not _outlives(codebase, best[1], site):
            gone.remove(best)
            renamed = Link(link.target, Rule.RENAME, Rank.INFERRED, link.value)
            yield best[1], renamed
            pending.append(((codebase.birth(best[1]), best[1]), renamed))


def _likeness(new: Way, old: Way) -> float:
    if new[1].value != old[1].value:
        return 0
    was, now = (set(words(form.keys[0])) for _, form in (old, new))
    if now & _BOUNDS and not was & _BOUNDS:
        # One key was split into two, which is something new.
        return 0
    notes = [set(words(site.span.option.note)) for site, _ in (new, old)]
    if min(map(len, notes)) >= _SHORTEST_TELLING_NOTE:
        return _overlap(*notes)
    return _overlap(*(set(words(form.identity[0])) for _, form in (new, old)))


def _overlap(first: set[str], second: set[str]) -> float:
    return len(first & second) / (len(first | second) or 1)


def _outlives(codebase: Codebase, form: Form, successor: Site) -> bool:
    return any(
        site.span.option.kind in DECLARED
        and site.facts is successor.facts
        and site.span.covers(successor.span.first)
        for site in codebase.by_identity[form.identity]
    )
