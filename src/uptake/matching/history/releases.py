"""Each method's state in each release, from that release's own tree."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from uptake.domain.code import Release, RepositoryFacts
from uptake.domain.findings import Evidence, ReleaseState
from uptake.domain.versions import in_version_order
from uptake.domain.vocabulary import Status
from uptake.matching.codebase import Site
from uptake.matching.history.evidence import reason_for
from uptake.matching.linking.forms import form_of
from uptake.matching.linking.linker import Linker
from uptake.matching.linking.off_branch import links_off_the_branch
from uptake.matching.usage.examples import example_of
from uptake.matching.usage.presence import Linked, Presence, by_target, presence
from uptake.matching.usage.trees import Tree


def release_states(linker: Linker) -> Iterator[ReleaseState]:
    """In version order. `method` is the link's target."""
    main, knowledge = linker.codebase.main, linker.knowledge
    sites = [Site(main, span, False) for span in main.released.spans]
    ways = [(site, form) for site in sites if (form := form_of(site.span))]
    linked = [(way, link) for way in ways for link in linker.links(*way)]
    explained = {site for (site, _), _ in linked}
    unlinked = [way for way in ways if way[0] not in explained]
    linked += links_off_the_branch(linker.codebase, unlinked, knowledge)
    related = linker.related(ways)
    recipes = [each for each in linker.linked() if each[0][0].in_recipe_repository]
    had: dict[str, None] = {}
    for release in in_version_order(main.releases):
        pins = _pinned_positions(linker.codebase.repositories[1:], release)
        tree = _tree(linker, release, pins)
        present = _at(linked, {main.name: release.position}) + _at(recipes, pins)
        targets = by_target(present, knowledge)
        for target, found in targets.items():
            companions = _at(related.get(target, []), {main.name: release.position})
            state = _state(linker, release, target, tree, presence(tree, found, companions))
            if state.status is Status.AVAILABLE:
                had[target] = None
            yield state
        for target in (each for each in had if each not in targets):
            yield ReleaseState(target, linker.codebase.framework.name, release.tag, Status.REMOVED)


def _pinned_positions(recipes: Sequence[RepositoryFacts], release: Release) -> dict[str, int]:
    """A release includes a recipe repository at the commit that it pins as a submodule."""
    return {
        facts.name: commit.position
        for facts in recipes
        for commit in facts.commits
        if commit.sha in release.pins
    }


def _at(linked: list[Linked], positions: Mapping[str, int]) -> list[Linked]:
    return [
        each for each in linked if each[0][0].span.covers(positions.get(each[0][0].facts.name, -1))
    ]


def _tree(linker: Linker, release: Release, pins: Mapping[str, int]) -> Tree:
    main, *recipes = linker.codebase.repositories
    spans = [span for span in main.released.spans if span.covers(release.position)]
    for facts in recipes:
        spans += [span for span in facts.history.spans if span.covers(pins.get(facts.name, -1))]
    configs = [config for config in main.released.configs if config.covers(release.position)]
    return Tree(release.commit, spans, configs)


def _state(
    linker: Linker, release: Release, target: str, tree: Tree, found: Presence
) -> ReleaseState:
    knowledge = linker.knowledge
    state = ReleaseState(
        target,
        linker.codebase.framework.name,
        release.tag,
        Status.ABSENT,
        ignored_keys=tuple(found.ignored_keys),
        evidence=_evidence(found),
    )
    if not found.live:
        return state
    names = knowledge.names_of(target) + knowledge.names_of(knowledge.whole_of(target) or target)
    example = example_of(tree, found.settings, names, knowledge.paper_of(target))
    return replace(
        state,
        status=Status.AVAILABLE,
        tier=found.tier,
        settings=tuple(found.settings),
        example=example,
    )


def _evidence(found: Presence) -> Evidence:
    (site, _), link = found.shown
    reason = reason_for(site.span, link) if found.live else "Declared, but no code reads it"
    if site.in_recipe_repository:
        return site.evidence(reason, as_added=True)
    # The line is known for the first release that has the option as it is.
    commit = site.facts.releases[site.span.first].commit
    return Evidence(site.facts.name, commit, site.span.path, site.span.first_line, reason)
