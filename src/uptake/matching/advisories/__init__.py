"""The advisories that code and titles alone suggest, each with the methods whose code it is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from uptake.advisories.detection import detect
from uptake.advisories.history import RepositoryHistory
from uptake.advisories.titles import title_of
from uptake.domain.advisories import Advisory
from uptake.domain.code import RepositoryFacts
from uptake.domain.findings import Implementation
from uptake.domain.patches import Edit, PatchFacts
from uptake.domain.vocabulary import Tier
from uptake.matching.advisories.attribution import Attribution
from uptake.matching.advisories.marks import Marks
from uptake.matching.linking.links import LinkedOption
from uptake.matching.linking.resolver import FrameworkLinks
from uptake.options.paths import tier_of


def detected_advisories(
    links: FrameworkLinks,
    patches: Mapping[str, PatchFacts],
    implementations: Iterable[Implementation],
) -> Iterator[Advisory]:
    """`methods` are the links' targets."""
    implemented = {found.method: found.tier for found in implementations}
    codebase = links.codebase
    for code in codebase.repositories:
        facts = patches.get(code.name, PatchFacts())
        history = RepositoryHistory(codebase.framework.name, code, facts, codebase.main.releases)
        if history.examined_through:
            marks = _marks(links, code, implemented)
            yield from _detected(history, marks, is_recipes=code is not codebase.main)


def _marks(
    links: FrameworkLinks, code: RepositoryFacts, implemented: Mapping[str, Tier]
) -> dict[str, Marks]:
    linked = defaultdict(list)
    for occurrence, link in links.linked:
        if occurrence.facts is code and link.target in implemented:
            linked[link.target].append(LinkedOption(occurrence, link))
    names_of = links.knowledge.names_of
    return {
        target: Marks.of(names_of(target), implemented[target] is not Tier.RECIPE, options)
        for target, options in linked.items()
    }


def _detected(
    history: RepositoryHistory, marks: Mapping[str, Marks], is_recipes: bool
) -> Iterator[Advisory]:
    attribution = Attribution(marks, is_recipes)
    for position, edits in history.edits.items():
        commit = history.code.commits[position]
        title = title_of(commit)
        owned = attribution.methods(title, edits)
        owned = {name: own for name, own in owned.items() if marks[name].was_there_before(position)}
        own_edits = [edit for edit in edits if any(edit in own for own in owned.values())]
        detection = detect(title, edits, own_edits)
        if not detection or history.is_undone(commit):
            continue
        methods = tuple(sorted(name for name in owned if _overlap(owned[name], detection.edits)))
        is_aside = is_recipes or all(tier_of(edit.path) is Tier.RECIPE for edit in detection.edits)
        # An example that is no method's is shared by none.
        if methods or not is_aside:
            yield replace(
                history.advisory(commit, detection.kind, detection.edits),
                effect=detection.effect,
                area=detection.area,
                methods=methods,
                trainers=detection.trainers,
            )


def _overlap(one: Iterable[Edit], other: Iterable[Edit]) -> bool:
    return not set(map(id, one)).isdisjoint(map(id, other))
