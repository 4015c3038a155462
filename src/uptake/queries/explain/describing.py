"""Add what the findings know of each method to what an input does with it."""

from collections.abc import Collection

from uptake.queries.explain.defaults import ONLY_WITH_ITS_FEATURE, on_by_default, on_with_a_feature
from uptake.queries.explain.effects import Effects
from uptake.queries.explain.records import KeyNotice, MethodInUse
from uptake.queries.framework.targets import Target
from uptake.queries.implementation.fixes import Fix
from uptake.queries.implementation.support import Support, supports
from uptake.queries.method.check import Named
from uptake.queries.method.summary import MethodSummary, every_method
from uptake.queries.snapshot import Snapshot


def standing(
    snapshot: Snapshot, target: Target, slugs: list[str]
) -> list[tuple[MethodSummary, Support]]:
    methods = [every_method(snapshot)[slug] for slug in slugs]
    found = supports(snapshot, methods, [target])
    return [(each, found[each.slug][0]) for each in methods]


def lacking_fixes(support: Support) -> list[Fix]:
    """The default branch has them all."""
    return support.fixes if support.release else []


def in_use(
    snapshot: Snapshot, target: Target, effects: Effects, slugs: list[str]
) -> list[MethodInUse]:
    return [
        MethodInUse(
            **vars(Named.of(method)),
            part_of=method.part_of,
            status=support.status,
            tier=support.tier,
            turned_on_by=[
                given.written()
                for given in dict.fromkeys(wish.given for wish in effects.on.get(method.slug, ()))
            ],
            doubt=effects.doubts.get(method.slug),
            settings=support.settings,
            setting_changes=[
                each
                for each in support.setting_changes
                if each.kind in ("renamed", "default_changed")
            ],
            fixes=lacking_fixes(support),
            lowest_release_with_all_fixes=support.lowest_release_with_all_fixes,
            evidence=support.evidence[:1],
        )
        for method, support in standing(snapshot, target, slugs)
    ]


def defaults_in_use(
    snapshot: Snapshot, target: Target, effects: Effects, but: Collection[str] = ()
) -> list[MethodInUse]:
    sure, waiting = on_by_default(snapshot, effects), on_with_a_feature(snapshot, effects)
    found = in_use(snapshot, target, effects, [s for s in (*sure, *waiting) if s not in but])
    for each in found:
        if each.method in waiting:
            each.doubt = ONLY_WITH_ITS_FEATURE
    return found


def notices(snapshot: Snapshot, target: Target, effects: Effects) -> list[KeyNotice]:
    slugs = sorted({each.slug for each in effects.problems if each.slug})
    known = {
        method.slug: (method, support) for method, support in standing(snapshot, target, slugs)
    }
    return [
        KeyNotice(
            **vars(each.given.written()),
            problem=each.kind,
            method=each.slug,
            name=known[each.slug][0].name if each.slug else None,
            note=each.note,
            use=each.use,
            evidence=known[each.slug][1].evidence[:1] if each.slug else [],
        )
        for each in sorted(effects.problems, key=lambda each: each.given.entry.line)
    ]
