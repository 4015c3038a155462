"""What an input's settings do in one release: turn a method on, or fail to."""

from collections.abc import Iterator
from dataclasses import dataclass

from uptake.domain.vocabulary import Status, Tier, name_key
from uptake.options.configs.entries import MODULE_KEY
from uptake.options.paths import tier_of
from uptake.options.words import words
from uptake.queries.explain.config import Config, Given, is_off, numbers, same_value
from uptake.queries.explain.offers import Kind, Offer, Offers
from uptake.queries.explain.records import KeyProblem
from uptake.queries.explain.renames import respelling
from uptake.queries.explain.spellings import Spellings
from uptake.queries.explain.wishes import Wish, Wishes
from uptake.queries.framework.targets import Target
from uptake.queries.implementation.cells import cell
from uptake.queries.method.summary import every_method
from uptake.queries.snapshot import Snapshot


@dataclass(frozen=True)
class Problem:
    kind: KeyProblem
    given: Given
    slug: str | None
    note: str
    use: str | None = None


class Effects:
    """`on` has the settings that turn each method on, and `doubts` why one may still be off."""

    def __init__(self, snapshot: Snapshot, config: Config, target: Target) -> None:
        self._snapshot, self.config, self._target = snapshot, config, target
        self._label = target.label if target.release else f"{target.label}'s default branch"
        self.offers = Offers(snapshot, target)
        self.reader = Wishes(config, self.offers, Spellings(snapshot))
        self._core_program = self._find_core_program()
        self.wishes = list(self.reader)
        self.on: dict[str, list[Wish]] = {}
        problems = []
        for wish in self.wishes:
            problem = self._problem(wish)
            if problem:
                problems.append(problem)
            if wish.asks and (not problem or problem.kind == "deprecated"):
                self.on.setdefault(wish.slug, []).append(wish)
        self.problems = [*self._worth_saying(problems), *self._unmatched_choices()]
        self.doubts = {slug: self._doubt(wishes) for slug, wishes in self.on.items()}

    def _problem(self, wish: Wish) -> Problem | None:
        slug, given, here = wish.slug, wish.given, self.offers.here[wish.slug]
        is_its_key = wish.offer is here and wish.way and wish.way.kind in (Kind.SWITCH, Kind.AMOUNT)
        is_meant = wish.asks or not (wish.way or wish.spelling or is_off(given.value))
        if here.tier is Tier.RECIPE and here.is_usable:
            if wish.asks and self._core_program and is_its_key:
                note = f"Only a recipe reads it, and `{self._core_program}` is not one."
                return Problem("ignored", given, slug, note)
        elif is_meant and any(self.offers.is_key(given, key) for key in here.ignored_keys):
            note = f"{self._label} declares it, but no code reads it."
            if here.is_usable:
                return Problem("ignored", given, slug, note, _first_text(here))
            return Problem("ignored", given, slug, self._status(slug)[1])
        if not here.is_usable:
            return self._lacking(wish) if wish.asks else None
        if wish.way and wish.way.kind is not Kind.PROGRAM:
            return self._renamed(wish)
        if wish.spelling and not wish.asks and not wish.way and given.is_known and here.ways:
            is_amount = numbers(given.value) and not wish.spelling.value
            if is_amount and self.reader.is_active_amount(given, None, wish.spelling):
                note = (
                    f"A usual spelling of the method, but not one that we found in {self._label}."
                )
                return Problem("unconfirmed", given, slug, note, _first_text(here))
        return None

    def _lacking(self, wish: Wish) -> Problem:
        status, why = self._status(wish.slug)
        if status is Status.UNKNOWN:
            note = f"We cannot say whether {self._label} has the method. {why}"
            return Problem("unconfirmed", wish.given, wish.slug, note)
        return Problem("unavailable", wish.given, wish.slug, f"Not in {self._label}. {why}")

    def _renamed(self, wish: Wish) -> Problem | None:
        if not (found := respelling(wish.given, wish.slug, self.offers)):
            return None
        use, release = found
        if (
            wish.offer is self.offers.here[wish.slug]
            and wish.way
            and wish.way.path == wish.given.path
        ):
            note = "It is still read, but has a newer name."
            return Problem("deprecated", wish.given, wish.slug, note, use)
        where = wish.offer.release or "the default branch"
        note = f"This is the spelling of {where}. {self._label} has another."
        if wish.offer is self.offers.here[wish.slug]:
            note = f"Its spelling changed in {release or 'the default branch'}."
        return Problem("renamed", wish.given, wish.slug, note, use)

    def _worth_saying(self, problems: list[Problem]) -> Iterator[Problem]:
        """One problem a key, and none for a key that serves another method."""
        said = {wish.given for wishes in self.on.values() for wish in wishes}
        with_switch = {wish.slug for wish in self.wishes if wish.way and wish.way.is_first}
        for each in sorted(problems, key=lambda each: each.kind in ("unavailable", "unconfirmed")):
            is_companion = each.kind == "unconfirmed" and each.use and each.slug in with_switch
            if each.kind == "deprecated" or not (each.given in said or is_companion):
                said.add(each.given)
                yield each

    def _unmatched_choices(self) -> Iterator[Problem]:
        """A value that chooses something we cannot name must not pass for "no method"."""
        matched = {wish.given for wish in self.wishes}
        offers = [each for each in self.offers.here.values() if each.tier is not Tier.RECIPE]
        for way in (way for each in offers if each.is_usable for way in each.ways):
            given = self.reader.given_for(way) if way.kind is Kind.CHOICE and way.is_first else None
            if not given or given in matched or not given.is_known or is_off(given.value):
                continue
            matched.add(given)
            if way.setting.default and not same_value(given.value, way.setting.default):
                note = (
                    f"This key chooses a method, but we know none by this value in {self._label}."
                )
                yield Problem("unconfirmed", given, None, note)

    def _doubt(self, wishes: list[Wish]) -> str | None:
        here = self.offers.here[wishes[0].slug]
        if all(each.given.is_conditional for each in wishes):
            return "It depends on a branch of the script."
        if any(each.way and each.way.kind is Kind.PROGRAM for each in wishes):
            return None
        if here.tier is Tier.RECIPE and not self._runs_recipe_of(wishes[0].slug):
            return "Only a recipe reads this key, so it takes that recipe's entry point."
        if here.ways and not any(each.way and each.offer is here for each in wishes):
            found = _first_text(here)
            return f"We did not find this spelling in {self._label}, where we know `{found}`."
        return None

    def _runs_recipe_of(self, slug: str) -> bool:
        names = {slug, every_method(self._snapshot)[slug].part_of}
        return any(not names.isdisjoint(words(each.value)) for each in self.config.programs)

    def _status(self, slug: str) -> tuple[Status, str]:
        found = cell(self._snapshot, every_method(self._snapshot)[slug], self._target)
        return found.status, found.note

    def _find_core_program(self) -> str | None:
        """The entry point, if all that the input runs of the framework is outside its recipes."""
        package = name_key(self._target.framework.short_name)
        found = None
        for each in (each for each in self.config.programs if each.entry.key == MODULE_KEY):
            path = each.value.removesuffix(".py").lstrip("./").replace(".", "/")
            if "main" in words(path) and not name_key(path).startswith(package):
                return None
            if name_key(path).startswith(package):
                if tier_of(f"{path}.py") is Tier.RECIPE:
                    return None
                found = each.value
        return found


def _first_text(offer: Offer) -> str | None:
    read = (way.setting for way in offer.ways if way.setting.key not in offer.ignored_keys)
    return next((each.text for each in read), None)
