"""From linked options to implementations: status, landing, tier, settings and evidence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from uptake.domain.code import OptionKind
from uptake.domain.findings import Evidence, Implementation, ReleaseState
from uptake.domain.versions import in_version_order
from uptake.domain.vocabulary import Origin, Status, Tier
from uptake.matching.codebase import Codebase, OptionOccurrence, is_bulk
from uptake.matching.history.authorship import is_by_author
from uptake.matching.history.evidence import reason_for
from uptake.matching.history.timeline import timeline
from uptake.matching.linking.links import LinkedOption, Rule
from uptake.matching.linking.resolver import FrameworkLinks
from uptake.matching.usage.presence import Presence, by_target, presence
from uptake.matching.usage.trees import TreeIndex
from uptake.status.code import found_on_branch

_USES = (OptionKind.READ, OptionKind.BRANCH)


def implementations(
    links: FrameworkLinks, states: Sequence[ReleaseState]
) -> Iterator[Implementation]:
    """`states` are in version order. `method` is the link's target."""
    codebase, knowledge = links.codebase, links.knowledge
    head = head_tree(codebase)
    ever_unread = _ever_unread(codebase)
    related = links.related(
        occurrence for occurrence in codebase.options if occurrence.span.end is None
    )
    released = defaultdict(list)
    for state in states:
        if state.status is Status.AVAILABLE:
            released[state.method].append(state.release)
    *_, latest = None, *(release.tag for release in in_version_order(codebase.main.releases))
    for target, linked in by_target(links.linked, knowledge).items():
        present = [option for option in linked if option.occurrence.span.end is None]
        now = presence(head, present, related.get(target, [])) if present else None
        now = now if now and now.live else None
        working = _from_second_part(_working(linked, ever_unread, head, now), target)
        if not working:
            continue
        events = timeline([occurrence for occurrence, _ in working])
        landing, first = events[0]
        status = found_on_branch(
            runs=now is not None,
            released_in=released[target],
            latest=latest,
            in_recipe_repository=any(o.in_recipe_repository for o, _ in now.live) if now else False,
        )
        paper = knowledge.papers.get(knowledge.paper_of(target) or "")
        is_upper_bound = is_bulk(first.added)
        by_rule = {link.rule for _, link in working}
        yield Implementation(
            method=target,
            framework=codebase.framework.name,
            status=status,
            tier=now.tier if now else _last_tier(working, events[-1][1]),
            origin=Origin.CATALOG
            if target in knowledge.catalog
            and by_rule & {Rule.SPELLING, Rule.NAME, Rule.FOLDER, Rule.CONFIG_FILE}
            else Origin.DISCOVERY,
            repository=landing.repository,
            commit=landing.commit,
            date=landing.date,
            date_is_upper_bound=is_upper_bound,
            pull_request=landing.pull_request,
            first_release=next(iter(released[target]), None),
            by_author=is_by_author(first.added, paper.authors)
            if paper and not is_upper_bound
            else None,
            settings=tuple(now.settings) if now else (),
            evidence=tuple(_evidence(working, first, events[-1][1], now)),
            events=tuple(event for event, _ in events),
        )


def head_tree(codebase: Codebase) -> TreeIndex:
    main = codebase.main
    spans = [s for facts in codebase.repositories for s in facts.history.spans if s.end is None]
    configs = [config for facts in codebase.repositories for config in facts.head.configs]
    commit, spans = main.commits[-1].sha, spans + main.head.spans
    return TreeIndex(commit, spans, configs, codebase.framework, codebase.schema_at(commit))


def _ever_unread(codebase: Codebase) -> TreeIndex:
    spans = codebase.main.released.spans + codebase.main.head.spans
    dead = [s for s in spans if s.option.kind is OptionKind.UNREAD and not s.option.value]
    return TreeIndex("", dead, [])


def _working(
    linked: list[LinkedOption], ever_unread: TreeIndex, head: TreeIndex, now: Presence | None
) -> list[LinkedOption]:
    """A key that was once declared and not read is dated by the code that reads it."""
    is_used = any(occurrence.option.kind in _USES for occurrence, _ in linked)
    doubted = ever_unread if is_used else head
    working = [option for option in linked if not doubted.unread_key(option.occurrence.span.option)]
    if now is None:
        return [option for option in working if option.occurrence.span.end is not None]
    return (
        working
        if any(option.occurrence.span.end is None for option in working)
        else working + now.live
    )


def _from_second_part(working: list[LinkedOption], target: str) -> list[LinkedOption]:
    """One part is not yet the composite method, so the earliest part does not date it."""
    first = min(working, key=lambda option: option.occurrence.added.time, default=None)
    if first is None or first.link.target == target:
        return working
    later = [option for option in working if option.link.target != first.link.target]
    still_there = [option for option in working if option.occurrence.span.end is None]
    return later if later and (not still_there or set(later) & set(still_there)) else working


def _last_tier(working: list[LinkedOption], last: OptionOccurrence) -> Tier:
    tiers = [occurrence.tier for occurrence, _ in working if occurrence.removed is last.removed]
    return min(tiers, key=lambda tier: tier.rank)


def _evidence(
    working: list[LinkedOption],
    first: OptionOccurrence,
    last: OptionOccurrence,
    now: Presence | None,
) -> Iterator[Evidence]:
    shown, link = now.shown if now else (last, dict(working)[last])
    yield shown.evidence(reason_for(shown.span, link))
    born = [option for option in working if option.occurrence.added is first.added]
    occurrence, link = min(born, key=lambda option: option.link.rank)
    yield occurrence.evidence(f"At landing, {reason_for(occurrence.span, link)}", as_added=True)
