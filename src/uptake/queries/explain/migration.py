"""What becomes of a run in another release or framework."""

from collections.abc import Iterator
from dataclasses import replace

from uptake.checking.config import check_config, check_upgrade
from uptake.checking.rewriting import as_it_would_start, respelt
from uptake.configs.reading import read_config
from uptake.configs.records import GivenSetting
from uptake.domain.objective import FACETS, facet_words
from uptake.domain.usage import Setting
from uptake.domain.vocabulary import IN_THE_CODE, Status, Tier
from uptake.objective.methods import is_kept_in_effect
from uptake.objective.moves import FacetDifference, Mismatch, Move, differences, merged_into, move
from uptake.queries.explain.describing import (
    assessment,
    in_use,
    key_notices,
    lacking_fixes,
    standing,
)
from uptake.queries.explain.issues import changed_results, known_issues
from uptake.queries.explain.records import Assessment, ChangedFacet, Migration, Moved
from uptake.queries.explain.run import ConfigRun
from uptake.queries.framework.compare import side_of
from uptake.queries.framework.profiles import catalog_of, rulebook_of
from uptake.queries.framework.targets import Target
from uptake.queries.implementation.support import Support
from uptake.queries.method.check import Named
from uptake.queries.option.release_keys import release_keys

_NOTES = {
    Mismatch.NO_MATCH: "Yours is {before}. The nearest that {target} gives is {after}.",
    Mismatch.UNKNOWN_BEFORE: "We do not know yours. In {target} it is {after}.",
    Mismatch.UNKNOWN_AFTER: "Yours is {before}, and we do not know what {target} does.",
    Mismatch.UNLIKE: "Neither is a standard form, and they may not be the same.",
    Mismatch.WITHHELD: "Your {before} does not suit what {target} computes, so this is {after}.",
}
_DRIFT = "Unchanged, your config goes from {before} to {after}."
_REFUSED = "As it stands it is refused. The objective is that of its keys under their new names."


def migrate(before: ConfigRun, text: str, target: Target) -> Migration:
    snapshot, moved = before.snapshot, _move(before, target)
    stays = before.target.framework == target.framework
    after: ConfigRun | None = None
    unchanged = _upgraded(before, target) if stays else None
    if unchanged:
        # A run that is refused computes nothing, least of all the defaults of its renamed keys.
        after = replace(
            unchanged, reading=as_it_would_start(before.reading, unchanged.check.problems)
        )
        moved = _restoring(moved, before, after) if moved else None
    elif moved:
        # The answer is of the text itself, as the user would run it.
        reading = read_config(moved.block.text, "", moved.block.syntax)
        check = check_config(reading, release_keys(snapshot, target))
        after = ConfigRun(snapshot, target, reading, check)
    groups: dict[str, list[Moved]] = {"kept": [], "lost": [], "undecided": []}
    for group, method in _methods(before, after, target):
        groups[group].append(method)
    # A written config has only the profile's keys, whatever else they were once taken for.
    found = [slug for slug, use in after.methods.items() if use.rule or stays] if after else []
    added = [slug for slug in found if slug not in before.methods]
    assessed = assessment(after) if after else _without_config(before, target)
    if after and unchanged and after.reading is not before.reading:
        assessed = assessed.model_copy(update={"caveats": [_REFUSED, *assessed.caveats]})
    had, has = known_issues(before) if stays else [], assessed.known_issues
    return Migration(
        **vars(assessed),
        cures=[issue for issue in had if issue.commit not in {other.commit for other in has}],
        brings_in=[issue for issue in has if issue.commit not in {other.commit for other in had}],
        changes_results=changed_results(before, after) if after and stays else [],
        kept=groups["kept"],
        lost=groups["lost"],
        undecided=groups["undecided"],
        target=side_of(target),
        added_by_default=list(in_use(after, added)) if after else [],
        keys=list(key_notices(unchanged)) if unchanged else [],
        config=moved.block.text if moved else None,
        syntax=moved.block.syntax if moved else None,
        differences=list(_differences(before, after, moved, target)),
        respelt=respelt(text, before.reading, after.check.problems) if after and stays else None,
    )


def _upgraded(before: ConfigRun, target: Target) -> ConfigRun:
    snapshot = before.snapshot
    origin, keys = (release_keys(snapshot, release) for release in (before.target, target))
    check = check_upgrade(before.reading, origin, keys)
    return ConfigRun.of(snapshot, target, before.reading, check)


def _is_upgrade(before: ConfigRun, after: ConfigRun) -> bool:
    return before.target.framework == after.target.framework


def _move(before: ConfigRun, target: Target) -> Move | None:
    if not (before.bound and (rulebook := rulebook_of(before.snapshot, target))):
        return None
    named = [slug for slug in before.bound.evaluation.switched_on if slug in before.methods]
    certain = [slug for slug in named if not before.methods[slug].doubt]
    return move(before.objective, certain, rulebook, catalog_of(before.snapshot).methods)


def _restoring(moved: Move, before: ConfigRun, after: ConfigRun) -> Move:
    if not (after.bound and differences(before.objective, after.objective)):
        return moved
    return merged_into(moved, after.bound.evaluation)


def _without_config(before: ConfigRun, target: Target) -> Assessment:
    cause = f"no profile holds for {target.label}"
    if not before.bound:
        cause = "we cannot say what yours computes"
    elif rulebook_of(before.snapshot, target):
        cause = f"{target.label} would refuse each one that we tried"
    return Assessment(caveats=[f"No config is written, since {cause}."])


def _differences(
    before: ConfigRun, after: ConfigRun | None, moved: Move | None, target: Target
) -> Iterator[ChangedFacet]:
    found = {difference.facet: difference for difference in moved.differences} if moved else {}
    drift: list[FacetDifference] = []
    if after and _is_upgrade(before, after) and before.bound and after.bound:
        drift = differences(before.objective, after.objective)
        drift = [difference for difference in drift if difference.facet in before.objective]
        # A facet that was not known has not changed for being written down.
        found = {name: difference for name, difference in found.items() if name in before.objective}
    for difference in drift:
        template = _DRIFT if difference.reason is Mismatch.NO_MATCH else _NOTES[difference.reason]
        remedy = " The written config keeps it." if moved and difference.facet not in found else ""
        found.pop(difference.facet, None)
        yield _changed(difference, template + remedy, target)
    for difference in found.values():
        yield _changed(difference, _NOTES[difference.reason], target)


def _changed(difference: FacetDifference, template: str, target: Target) -> ChangedFacet:
    before, after = map(facet_words, (difference.before, difference.after))
    return ChangedFacet(
        facet=difference.facet,
        title=FACETS[difference.facet].title,
        before=difference.before,
        after=difference.after,
        note=template.format(target=target.label, before=f"`{before}`", after=f"`{after}`"),
    )


def _methods(
    before: ConfigRun, after: ConfigRun | None, target: Target
) -> Iterator[tuple[str, Moved]]:
    is_elsewhere = before.target.framework != target.framework
    for method, support in standing(before.snapshot, target, before.methods):
        group, note = _fate(method.slug, support, before, after)
        use = after.methods.get(method.slug) if after else None
        typed = [cause for cause in use.causes if isinstance(cause, GivenSetting)] if use else []
        own = [Setting(given.key, given.value or "true", given.text) for given in typed]
        moved = Moved(
            **vars(Named.of(method)),
            was_default=not before.methods[method.slug].causes,
            status=support.status,
            tier=support.tier,
            note=note,
            settings=own if use else support.settings,
            fixes=lacking_fixes(support),
            differences=method.differences if is_elsewhere and not use else [],
            evidence=support.evidence[:1],
        )
        yield group, moved


def _fate(
    slug: str, support: Support, before: ConfigRun, after: ConfigRun | None
) -> tuple[str, str]:
    """Kept is what takes effect in the target, wherever we can tell that."""
    if after and slug in after.methods:
        return "kept", after.methods[slug].doubt or ""
    method = catalog_of(before.snapshot).methods.get(slug)
    if after and method and is_kept_in_effect(method, before.objective, after.objective):
        return "kept", "The target does the same, without that name."
    if support.status not in IN_THE_CODE:
        return "undecided" if support.status is Status.UNKNOWN else "lost", support.note
    if after and _is_upgrade(before, after) and (slug in after.described or not after.rulebook):
        return "lost", "The release has it, but your config no longer turns it on."
    if after and slug in after.described:
        return "lost", "The target has it, but not together with the rest of this objective."
    if not support.settings:
        return "kept", "It is in the code, but we know no setting for it."
    recipe = " It takes a recipe's entry point." if support.tier is Tier.RECIPE else ""
    return "kept", f"No config was written for it, so this setting is yours to add.{recipe}"
