"""Which settings of an input speak of which methods, and whether they ask for them."""

from collections.abc import Iterator
from dataclasses import dataclass

from uptake.catalog.spellings import Spelling
from uptake.domain.vocabulary import Tier, name_key
from uptake.options.configs.entries import MODULE_KEY, Entry
from uptake.options.words import words
from uptake.queries.explain.config import (
    Config,
    Given,
    is_boolean,
    is_off,
    is_unset,
    numbers,
    same_value,
)
from uptake.queries.explain.offers import SWITCH_WORDS, Kind, Offer, Offers, Way
from uptake.queries.explain.renames import respelling
from uptake.queries.explain.spellings import Spelled, Spellings

_NAMELESS_SCRIPTS = {"main", "train", "run", "utils"}


@dataclass(frozen=True)
class Wish:
    """A setting that belongs to a method. It `asks` for it, or else tunes it or turns it off.

    `way` is the stored setting that it is, and `offer` the target's or another release's.
    """

    slug: str
    given: Given
    asks: bool
    offer: Offer
    way: Way | None = None
    spelling: Spelling | None = None


class Wishes:
    def __init__(self, config: Config, offers: Offers, spellings: Spellings) -> None:
        self.config, self.offers, self._spellings = config, offers, spellings

    def __iter__(self) -> Iterator[Wish]:
        yield from self._of_programs()
        for given in self.config.settings.values():
            spelled = self._spellings.of_setting(given)
            leaves = given.path[-2:] if given.path[-1] in SWITCH_WORDS else given.path[-1:]
            stored = (slug for leaf in leaves for slug in self.offers.slugs_by_leaf.get(leaf, ()))
            for slug in sorted({*stored, *spelled.selects} - self.offers.wholes):
                if wish := self._of_setting(slug, given, spelled):
                    yield wish

    def given_for(self, way: Way) -> Given | None:
        alike = reversed(self.config.by_leaf.get(way.path[-1], ()))
        return next((each for each in alike if self.offers.is_key(each, way.setting.key)), None)

    def holds(self, way: Way) -> bool:
        """Whether a switch or choice has the stored value, as given or by default."""
        given = self.given_for(way)
        if given is None:
            return way.is_default
        if way.kind is Kind.SWITCH:
            return given.is_known and is_off(given.value) == is_off(way.setting.value)
        return same_value(given.value, way.setting.value)

    def is_enabled(self, way: Way) -> bool:
        return all(self.holds(each) for each in self.offers.ways if each.gates(way))

    def _of_setting(self, slug: str, given: Given, spelled: Spelled) -> Wish | None:
        offers, here = self.offers, self.offers.here[slug]
        stored = ((each, offers.way_of(given, each)) for each in (here, *offers.elsewhere[slug]))
        offer, way = next((each for each in stored if each[1]), (here, None))
        spelling = spelled.selects.get(slug)
        is_of_a_past_recipe = offer is not here and offer.tier is Tier.RECIPE and here.is_usable
        if is_of_a_past_recipe and not (spelling or respelling(given, slug, offers)):
            # A recipe's keys come and go with its examples.
            return None
        if not (way or spelling or any(offers.is_key(given, key) for key in here.ignored_keys)):
            return None
        only_tunes = (
            slug in spelled.tunes and not spelling and not (way and way.kind is Kind.CHOICE)
        )
        asks = given.is_known and not only_tunes and not self.config.is_idle(given.path)
        asks = asks and self._asks(slug, given, offer, way, spelling)
        return Wish(slug, given, asks, offer, way, spelling)

    def _asks(
        self, slug: str, given: Given, offer: Offer, way: Way | None, spelling: Spelling | None
    ) -> bool:
        if way and not spelling and not self._selects(slug, way):
            return False
        is_choice = spelling and spelling.value and not spelling.is_switch
        if is_choice or (way and way.kind is Kind.CHOICE):
            return not way or offer is not self.offers.here[slug] or self.is_enabled(way)
        if way and way.kind is Kind.SWITCH:
            gated = [each for each in offer.ways if way.gates(each)]
            is_set = is_off(given.value) == is_off(way.setting.value)
            return is_set and (not gated or any(map(self.holds, gated)))
        if is_boolean(given.value) or (spelling and spelling.is_switch):
            return is_off(given.value) == is_off((spelling and spelling.value) or "true")
        has_switch = any(
            each.kind in (Kind.SWITCH, Kind.CHOICE)
            and not self.offers.is_key(given, each.setting.key)
            for each in offer.ways
        )
        return not has_switch and self.is_active_amount(given, way, spelling)

    def is_active_amount(self, given: Given, way: Way | None, spelling: Spelling | None) -> bool:
        if (is_above := self.config.is_above_lower_clip(given)) is not None:
            return is_above
        if is_unset(given.value):
            return False
        if spelling and spelling.suggested and same_value(given.value, spelling.suggested):
            return True
        default = (way and way.setting.default) or ""
        return not is_off(given.value) and not (
            numbers(default) and same_value(given.value, default)
        )

    def _selects(self, slug: str, way: Way) -> bool:
        """A setting after the first is a companion, unless it bears the method's name."""
        names = self.offers.names.get(slug, ())
        if way.is_first or way.kind is Kind.AMOUNT:
            return way.is_first
        if way.kind is Kind.CHOICE:
            return any(name in name_key(way.setting.value) for name in names)
        return "".join(w for w in words(way.path[-1]) if w not in {*SWITCH_WORDS, "loss"}) in names

    def _of_programs(self) -> Iterator[Wish]:
        offers = self.offers
        programs = {_program_name(each.entry): each for each in self.config.programs}
        sections = {path[0]: each for path, each in self.config.settings.items() if path[1:]}
        for slug, names in offers.names.items():
            here = offers.here[slug]
            offer = here if here.is_usable else next(iter(offers.elsewhere[slug]), here)
            if not offer.ways:
                continue
            for way in (each for each in offer.ways if each.kind is Kind.PROGRAM):
                # Where a key chooses the method, an entry point of its name runs others too.
                if way.setting.key == MODULE_KEY and offer.ways[0].kind is Kind.CHOICE:
                    continue
                name = _program_name(Entry(way.setting.key, way.setting.value, 0))
                if given := programs.get(name) or programs.get(name.replace("Trainer", "Config")):
                    yield Wish(slug, given, True, offer, way)
                    break
            else:
                is_script = offer.ways[0].setting.key == MODULE_KEY
                for name in sorted(names & sections.keys()) if is_script and not programs else ():
                    section = Given(Entry(name, "…", sections[name].entry.line))
                    yield Wish(slug, section, True, offer, offer.ways[0])
        for given in (each for each in self.config.programs if each.entry.key == "function"):
            for slug in sorted(self._spellings.of_function(given.value)):
                yield Wish(slug, given, True, offers.here[slug])


def _program_name(program: Entry) -> str:
    """A script is the same as its module, wherever it is run from."""
    if program.key != MODULE_KEY:
        return program.value
    parts = program.value.removesuffix(".py").replace("/", ".").split(".")
    return ".".join(parts[-2:]) if parts[-1] in _NAMELESS_SCRIPTS else parts[-1]
