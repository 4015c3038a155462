"""What becomes of an input's methods in another framework or release."""

from dataclasses import replace

from uptake.domain.usage import Setting
from uptake.domain.vocabulary import Status, Tier
from uptake.options.configs.entries import Entry
from uptake.queries.explain.config import Config, Given, numbers, same_value
from uptake.queries.explain.defaults import on_by_default, on_with_a_feature
from uptake.queries.explain.describing import defaults_in_use, lacking_fixes, notices, standing
from uptake.queries.explain.effects import Effects
from uptake.queries.explain.offers import Kind, Way
from uptake.queries.explain.records import Migration, Moved
from uptake.queries.explain.wishes import Wish
from uptake.queries.framework.compare import side_of
from uptake.queries.framework.targets import Target
from uptake.queries.implementation.status import IN_THE_CODE
from uptake.queries.implementation.support import Support
from uptake.queries.method.check import Named
from uptake.queries.snapshot import Snapshot


def migrate(
    snapshot: Snapshot, config: Config, before: Effects, source: Target, target: Target
) -> Migration:
    slugs = [*before.on, *on_by_default(snapshot, before)]
    moved = [
        Moved(
            **vars(Named.of(method)),
            was_default=method.slug not in before.on,
            status=support.status,
            tier=support.tier,
            note=_note(support),
            settings=[_carried(each, before.on.get(method.slug, [])) for each in support.settings],
            fixes=lacking_fixes(support),
            differences=method.differences if source.framework != target.framework else [],
            evidence=support.evidence[:1],
        )
        for method, support in standing(snapshot, target, slugs)
    ]
    kept = [each for each in moved if each.status in IN_THE_CODE]
    _note_rivals(kept)
    stays = source.framework == target.framework
    after = Effects(snapshot, _rewritten(kept, config if stays else None), target)
    not_new = [*slugs, *(on_with_a_feature(snapshot, before) if stays else ())]
    return Migration(
        target=side_of(target),
        kept=kept,
        lost=[each for each in moved if each.status not in (*IN_THE_CODE, Status.UNKNOWN)],
        undecided=[each for each in moved if each.status == Status.UNKNOWN],
        added_by_default=defaults_in_use(snapshot, target, after, but=not_new),
        keys=notices(snapshot, target, Effects(snapshot, config, target)) if stays else [],
    )


def _note(support: Support) -> str:
    if support.status not in IN_THE_CODE:
        return support.note
    if not support.settings:
        return "It is in the code, but we know no setting for it: it may take code of your own."
    if support.settings[0].text.endswith("(...)]"):
        return "It takes code: build the function and pass it in."
    if support.tier is Tier.RECIPE:
        return "Only in a recipe, so it takes that recipe's entry point."
    return "" if support.status is Status.AVAILABLE else support.note


def _carried(setting: Setting, wishes: list[Wish]) -> Setting:
    """Two keys that have the same usual value are on the same scale."""
    for wish in wishes:
        usual = (wish.way and wish.way.setting.value) or (wish.spelling and wish.spelling.suggested)
        is_number = numbers(wish.given.value) and numbers(setting.value)
        if is_number and usual and same_value(usual, setting.value):
            start, _, end = setting.text.rpartition(setting.value)
            return replace(setting, value=wish.given.value, text=start + wish.given.value + end)
    return setting


def _note_rivals(kept: list[Moved]) -> None:
    """Two methods may each be there, and yet need one key to have two values."""
    choices = [
        (each, each.settings[0])
        for each in kept
        if each.settings and Way(each.settings[0], True).kind is Kind.CHOICE
    ]
    for method, own in choices:
        rivals = [
            m.name for m, other in choices if other.key == own.key and other.value != own.value
        ]
        if rivals:
            clash = f"`{own.key}` takes one value, and {rivals[0]} needs another."
            method.note = f"{method.note} {clash}".lstrip()


def _rewritten(kept: list[Moved], same_keys: Config | None) -> Config:
    """The input as it would be in the target, which decides the defaults that are left on."""
    firsts = [Way(each.settings[0], True) for each in kept if each.settings]
    settings = [*same_keys.settings.values()] if same_keys else []
    after_the_rest = max((each.entry.line for each in settings), default=0) + 1
    programs = []
    for way in firsts:
        entry = Entry(way.setting.key, way.setting.value, after_the_rest)
        if way.kind is Kind.PROGRAM:
            programs.append(entry)
        else:
            settings.append(Given(entry))
    return Config(settings, programs)
