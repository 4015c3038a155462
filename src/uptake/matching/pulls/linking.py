"""Which heads add a method, as a function of facts, papers and the catalog."""

import datetime as dt
import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from uptake.domain.code import OptionKind
from uptake.domain.findings import Implementation
from uptake.domain.pulls import PullFinding, PullHead
from uptake.domain.vocabulary import Change, PullState, Status
from uptake.matching.codebase import Codebase
from uptake.matching.history.evidence import describe, reason_for
from uptake.matching.known import Knowledge
from uptake.matching.linking.links import LinkedOption
from uptake.matching.linking.resolver import FrameworkLinks, resolve
from uptake.matching.pulls.codebases import as_codebase
from uptake.matching.pulls.intent import Intent
from uptake.matching.pulls.isolation import judge_without_failing

# A head, after its framework's default branch and its repository.
_Unmerged = tuple[Codebase, str, PullHead]
_log = logging.getLogger(__name__)


def pull_findings(
    codebases: Sequence[Codebase],
    heads: Mapping[str, Sequence[PullHead]],
    implementations: Sequence[Implementation],
    knowledge: Knowledge,
) -> Iterator[PullFinding]:
    """`codebases` are the default branches, `heads` in order. `method` is the link's target.

    Anyone can open a pull request, so a head that raises an error is logged and left out.
    """
    unmerged = [
        (branch, facts.name, head)
        for branch in codebases
        for facts in branch.repositories
        for merged in [{commit.pull_request for commit in facts.commits}]
        for head in heads.get(facts.name, ())
        if head.number not in merged
    ]
    yield from judge_without_failing(
        lambda some: list(_findings(some, implementations, knowledge)), unmerged, _log_left_out
    )


def cited_by(heads: Mapping[str, Sequence[PullHead]]) -> set[str]:
    cited = set[str]()
    for head in chain.from_iterable(heads.values()):
        options = (option for _, _, option in head.options if option.kind is OptionKind.CITATION)
        cited.update(head.cited, (option.value for option in options))
    return cited


def _log_left_out(unmerged: _Unmerged, error: Exception) -> None:
    _, repository, head = unmerged
    _log.error("%s: pull request %d was not judged: %.300r", repository, head.number, error)


def _findings(
    unmerged: Sequence[_Unmerged], implementations: Sequence[Implementation], knowledge: Knowledge
) -> Iterator[PullFinding]:
    # All at once: one head's citation says what the same name means in another.
    resolved = resolve([as_codebase(b.framework, name, h) for b, name, h in unmerged], knowledge)
    landed = {(found.framework, found.method): found for found in implementations}
    seen: dict[tuple[str, str], set[str]] = defaultdict(set)
    for (branch, repository, head), links in zip(unmerged, resolved, strict=True):
        assert head.started
        for target, occurrences in _new_options(links, branch, head.started).items():
            implementation = landed.get((branch.framework.name, target))
            intent = Intent(head, knowledge, target)
            if _had(implementation, head.started) or not (linked := intent.meant(occurrences)):
                continue
            state = _state(branch, implementation, linked, head.started)
            # A rebase or a stacked branch brings along another's commits, which then land.
            is_first = not seen[repository, target].issuperset(intent.naming_subjects)
            seen[repository, target].update(intent.naming_subjects)
            if state is None or (state is not PullState.UNMERGED and not is_first):
                continue
            occurrence, link = min(
                linked, key=lambda option: (option.link.rank, option.occurrence.tier.rank)
            )
            yield PullFinding(
                method=target,
                framework=branch.framework.name,
                repository=repository,
                number=head.number,
                state=state,
                title=intent.title,
                option=describe(occurrence.span),
                path=occurrence.span.path,
                line=occurrence.span.line,
                reason=reason_for(occurrence.span, link),
            )


def _new_options(
    links: FrameworkLinks, branch: Codebase, started: dt.date
) -> dict[str, list[LinkedOption]]:
    """A new trainer or recipe copies options that its framework has. It does not add them."""
    found = defaultdict(list)
    for occurrence, link in links.linked:
        if not any(
            earlier.added.date < started
            and (earlier.removed is None or earlier.removed.date >= started)
            for earlier in branch.by_identity.get(occurrence.signature.identity, ())
        ):
            found[link.target].append(LinkedOption(occurrence, link))
    return found


def _had(implementation: Implementation | None, day: dt.date) -> bool:
    if implementation is None or implementation.date >= day:
        return False
    before = [event for event in implementation.events if event.date < day]
    return not before or before[-1].change is not Change.REMOVED


def _state(
    branch: Codebase,
    implementation: Implementation | None,
    linked: list[LinkedOption],
    started: dt.date,
) -> PullState | None:
    """None where the options have landed, but are not taken for this method there."""
    arrived = [
        any(occurrence.added.date >= started for occurrence in branch.by_identity.get(identity, ()))
        for identity in (occurrence.signature.identity for occurrence, _ in linked)
    ]
    if implementation is None or all(event.date < started for event in implementation.events):
        return None if all(arrived) else PullState.UNMERGED
    if any(arrived):
        return PullState.MERGED
    return PullState.UNMERGED if implementation.status is Status.REMOVED else PullState.SUPERSEDED
