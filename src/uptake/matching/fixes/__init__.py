"""Commits that fixed a method's own code after it landed, and the releases that have them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from uptake.domain.code import RepositoryFacts
from uptake.domain.findings import Implementation, ReleaseState
from uptake.domain.fixes import Edit, FixCommit, PatchFacts
from uptake.domain.vocabulary import Status, Tier
from uptake.matching.fixes.attribution import Attribution
from uptake.matching.fixes.marks import Marks
from uptake.matching.fixes.shipping import Shipping
from uptake.matching.linking.links import LinkedOption
from uptake.matching.linking.resolver import FrameworkLinks
from uptake.options.patches.titles import title_of
from uptake.options.paths import tier_of


def find_fixes(
    links: FrameworkLinks,
    patches: Mapping[str, PatchFacts],
    implementations: Iterable[Implementation],
    states: Iterable[ReleaseState],
) -> Iterator[FixCommit]:
    """`method` is the link's target. A composite method has the fixes of its parts."""
    implemented = {each.method: each.tier for each in implementations}
    shipped = defaultdict(set)
    for state in states:
        if state.status is not Status.REMOVED:
            shipped[state.method].add(state.release)
    for code in links.codebase.repositories:
        facts = patches.get(code.name)
        if facts is None or not any(commit.sha == facts.head for commit in code.commits):
            continue
        shipping = Shipping(links.codebase.main.releases, facts.shipments)
        for position, target, edits in _attributed(links, code, facts, implemented):
            commit = code.commits[position]
            fixed, flawed = shipping.split(commit, edits)
            yield FixCommit(
                method=target,
                framework=links.codebase.framework.name,
                repository=code.name,
                commit=commit.sha,
                date=commit.date,
                title=title_of(commit),
                pull_request=commit.pull_request,
                path=min(edits, key=lambda edit: tier_of(edit.path).rank).path,
                first_release=next(iter(fixed), None),
                missing_from=tuple(tag for tag in flawed if tag in shipped[target]),
            )


def _attributed(
    links: FrameworkLinks, code: RepositoryFacts, facts: PatchFacts, implemented: Mapping[str, Tier]
) -> Iterator[tuple[int, str, list[Edit]]]:
    knowledge, linked = links.knowledge, defaultdict(list)
    for occurrence, link in links.linked:
        if occurrence.facts is code and link.target in implemented:
            linked[link.target].append(LinkedOption(occurrence, link))
    marks = {
        target: Marks.of(knowledge.names_of(target), implemented[target] is not Tier.RECIPE, each)
        for target, each in linked.items()
    }
    attribution = Attribution(marks, code is not links.codebase.main)
    for patch in facts.patches:
        title = title_of(code.commits[patch.position])
        found: dict[str, list[Edit]] = defaultdict(list)
        for target, edits in attribution.methods(title, patch.edits).items():
            if marks[target].was_there_before(patch.position):
                for each in {target, knowledge.whole_of(target) or target} & implemented.keys():
                    found[each] += edits
        yield from ((patch.position, target, found[target]) for target in sorted(found))
