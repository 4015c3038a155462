"""Each method's state in each release, from that release's own tree."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from uptake.domain.code import ReleaseTag, RepositoryFacts
from uptake.domain.findings import Evidence, ReleaseState
from uptake.domain.versions import in_version_order
from uptake.domain.vocabulary import Status
from uptake.matching.codebase import options_in
from uptake.matching.history.evidence import reason_for
from uptake.matching.linking.links import LinkedOption
from uptake.matching.linking.off_branch import links_off_the_branch
from uptake.matching.linking.resolver import FrameworkLinks
from uptake.matching.usage.examples import example_of
from uptake.matching.usage.presence import Presence, by_target, presence
from uptake.matching.usage.trees import TreeIndex
from uptake.status.code import found_in_release


def release_states(links: FrameworkLinks) -> Iterator[ReleaseState]:
    """In version order. `method` is the link's target."""
    main, knowledge = links.codebase.main, links.knowledge
    occurrences = list(options_in(main, main.released))
    linked = [
        LinkedOption(occurrence, link)
        for occurrence in occurrences
        for link in links.of(occurrence)
    ]
    explained = {occurrence for occurrence, _ in linked}
    unlinked = [occurrence for occurrence in occurrences if occurrence not in explained]
    linked += links_off_the_branch(links.codebase, unlinked, knowledge)
    related = links.related(occurrences)
    recipes = [option for option in links.linked if option.occurrence.in_recipe_repository]
    had: dict[str, None] = {}
    for release in in_version_order(main.releases):
        pins = _pinned_positions(links.codebase.repositories[1:], release)
        tree = _tree(links, release, pins)
        present = _at(linked, {main.name: release.position}) + _at(recipes, pins)
        targets = {
            target: found
            for target, options in by_target(present, knowledge).items()
            for companions in [_at(related.get(target, []), {main.name: release.position})]
            if (found := presence(tree, options, companions))
        }
        for target, found in targets.items():
            state = _state(links, release, target, tree, found)
            if state.status is Status.AVAILABLE:
                had[target] = None
            yield state
        for target in (target for target in had if target not in targets):
            status = found_in_release(runs=False, is_declared=False)
            yield ReleaseState(target, links.codebase.framework.name, release.tag, status)


def _pinned_positions(recipes: Sequence[RepositoryFacts], release: ReleaseTag) -> dict[str, int]:
    """A release includes a recipe repository at the commit that it pins as a submodule."""
    return {
        facts.name: commit.position
        for facts in recipes
        for commit in facts.commits
        if commit.sha in release.pins
    }


def _at(linked: list[LinkedOption], positions: Mapping[str, int]) -> list[LinkedOption]:
    return [
        option
        for option in linked
        if option.occurrence.span.covers(positions.get(option.occurrence.facts.name, -1))
    ]


def _tree(links: FrameworkLinks, release: ReleaseTag, pins: Mapping[str, int]) -> TreeIndex:
    main, *recipes = links.codebase.repositories
    spans = [span for span in main.released.spans if span.covers(release.position)]
    for facts in recipes:
        spans += [span for span in facts.history.spans if span.covers(pins.get(facts.name, -1))]
    configs = [config for config in main.released.configs if config.covers(release.position)]
    schema = links.codebase.schema_at(release.commit)
    return TreeIndex(release.commit, spans, configs, links.codebase.framework, schema)


def _state(
    links: FrameworkLinks, release: ReleaseTag, target: str, tree: TreeIndex, found: Presence
) -> ReleaseState:
    knowledge = links.knowledge
    state = ReleaseState(
        target,
        links.codebase.framework.name,
        release.tag,
        found_in_release(runs=bool(found.live), is_declared=True),
        ignored_keys=tuple(found.ignored_keys),
        evidence=_evidence(found),
    )
    if not found.live:
        return state
    names = knowledge.names_of(target) + knowledge.names_of(knowledge.whole_of(target) or target)
    example = example_of(tree, found.settings, names, knowledge.paper_of(target))
    return replace(state, tier=found.tier, settings=tuple(found.settings), example=example)


def _evidence(found: Presence) -> Evidence:
    occurrence, link = found.shown
    reason = reason_for(occurrence.span, link) if found.live else "Declared, but no code reads it"
    if occurrence.in_recipe_repository:
        return occurrence.evidence(reason, as_added=True)
    # The line is known for the first release that has the option as it is.
    commit = occurrence.facts.releases[occurrence.span.first].commit
    return Evidence(
        occurrence.facts.name, commit, occurrence.span.path, occurrence.span.first_line, reason
    )
