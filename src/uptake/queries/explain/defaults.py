"""The methods that a release turns on by itself, where an input leaves them alone."""

from collections.abc import Callable

from uptake.domain.vocabulary import Subject, Tier, name_key
from uptake.options.words import words
from uptake.queries.explain.config import same_value
from uptake.queries.explain.effects import Effects
from uptake.queries.explain.offers import Kind, Offer, Way
from uptake.queries.method.summary import every_method
from uptake.queries.snapshot import Snapshot

ONLY_WITH_ITS_FEATURE = "It acts only where the run uses the feature that this key belongs to."


def on_by_default(snapshot: Snapshot, effects: Effects) -> list[str]:
    return _left_on(snapshot, effects, lambda offer: offer.tier is Tier.DEFAULT)


def on_with_a_feature(snapshot: Snapshot, effects: Effects) -> list[str]:
    """Switched on as it comes, but idle until the run uses something else, such as vLLM."""
    return _left_on(snapshot, effects, lambda offer: _waits_switched_on(offer, effects))


def _waits_switched_on(offer: Offer, effects: Effects) -> bool:
    if offer.tier is not Tier.CORE or not offer.ways or not offer.ways[0].is_default:
        return False
    gates = (way for way in effects.offers.ways if way.gates(offer.ways[0]))
    return any(
        way.kind is Kind.SWITCH and way.is_default and same_value(way.setting.value, "true")
        for way in (offer.ways[0], *gates)
    )


def _left_on(snapshot: Snapshot, effects: Effects, counts: Callable[[Offer], bool]) -> list[str]:
    known = every_method(snapshot)
    # A default of RL training says nothing of a DPO run, nor one of distillation of an RL run.
    subjects = {known[slug].subject for slug in effects.on}
    if Subject.PREFERENCE not in subjects:
        subjects.add(Subject.RL)
    return [
        slug
        for slug, offer in list(effects.offers.here.items())
        if offer.is_usable and counts(offer)
        if slug not in effects.on and known[slug].subject in subjects
        if (ways := [way for way in offer.ways if _is_a_default(way, effects)])
        and not any(_is_overruled(way, effects) for way in ways)
        and any(_applies(way, effects) for way in ways)
    ]


def _is_a_default(way: Way, effects: Effects) -> bool:
    """Where the findings give one key several defaults, none of them is claimed."""
    rivals = {
        each.setting.value
        for each in effects.offers.ways
        if each.path == way.path and each.owner == way.owner and each.is_default
    }
    return way.kind in (Kind.SWITCH, Kind.CHOICE) and way.is_default and len(rivals) == 1


def _is_overruled(way: Way, effects: Effects) -> bool:
    """An old spelling of the key counts too: the default is not what its writer meant."""
    respelled = (each.use or "" for each in effects.problems)
    is_meant_otherwise = any(each.startswith(way.setting.key) for each in respelled)
    return is_meant_otherwise or effects.reader.given_for(way) is not None


def _applies(way: Way, effects: Effects) -> bool:
    """The defaults of one trainer say nothing of a script that runs another."""
    programs = [each.value for each in effects.config.programs if each.entry.key != "function"]
    named = {name_key(word) for each in programs for word in words(each)}
    runs_a_trainer = bool(named & {"trainer", *effects.offers.sections})
    if way.owner and runs_a_trainer and name_key(way.owner) not in named:
        return False
    return effects.reader.is_enabled(way) and not effects.config.is_idle(way.path)
