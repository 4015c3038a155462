"""All that a profile says of one tree, as findings."""

import re
from collections.abc import Iterator, Mapping

from uptake.catalog.entries import MethodEntry
from uptake.catalog.profiles.values import UNKNOWN
from uptake.domain.objective import RULE_FACETS, AnswerBasis, facet_words
from uptake.domain.offers import (
    ChangedRule,
    CodePlace,
    Denial,
    Enable,
    EnableSetting,
    ProfiledOffer,
    TreeOffers,
)
from uptake.domain.usage import Setting
from uptake.objective.blocks import BlockLine, as_written, shown_value, write_block
from uptake.objective.faults import describe
from uptake.objective.methods import described_methods, selecting_keys
from uptake.objective.offers import MethodOffer, OfferFinder
from uptake.objective.rulebook import Rulebook, RuleCitation

# Raise this whenever the same profile would give other offers.
OFFERS_VERSION = 2
_FACETS_OF_A_COMBINATION = 3
_CONFIG_CLASS = re.compile(r"(\w+)\(\{settings\}")


class TreeOfferMaker:
    """For the trees of one profile. Most have the rules of the one before, and share its search.

    `executed` has, by release and slug, the digests of the blocks that a benchmark has run.
    """

    def __init__(
        self, methods: Mapping[str, MethodEntry], executed: Mapping[str, Mapping[str, str]]
    ) -> None:
        self._methods, self._executed = methods, executed
        self._finders: dict[object, OfferFinder] = {}

    def tree(self, rulebook: Rulebook, release: str, inputs: str) -> TreeOffers:
        described = sorted(described_methods(rulebook, self._methods))
        offers = {slug: offer for slug in described if (offer := self.offer(rulebook, slug))}
        # A method that is read but never written is there, by a route that detection may know.
        named = {slug for rules in rulebook.entries for r in rules.rules for slug in r.turns_on}
        denials = {slug: Denial() for slug in described if slug not in {*offers, *named}}
        for lack in (lack for lack in rulebook.lacks if not lack.entries):
            denial = Denial(lack.note or "", _place(rulebook.cite(lack)))
            denials |= dict.fromkeys(lack.methods, denial)
        framework, changed = rulebook.anchored.profile.framework, tuple(_changed_rules(rulebook))
        return TreeOffers(framework, release, inputs, offers, denials, changed, rulebook.was_read)

    def offer(self, rulebook: Rulebook, slug: str) -> ProfiledOffer | None:
        if rulebook.signature not in self._finders:
            self._finders[rulebook.signature] = OfferFinder(rulebook, self._methods)
        finder = self._finders[rulebook.signature]
        if not (offer := finder.offer(slug)):
            return None
        citations = [citation for rule in offer.rules if (citation := rulebook.cite(rule))]
        true_of = next((citation.true_of.label for citation in citations if citation.true_of), None)
        if not rulebook.lost_keys.isdisjoint(offer.evaluation.typed):
            true_of = rulebook.read_in.label
        lines, method = offer.block.lines, self._methods[slug]
        enable = Enable(
            offer.block.entry,
            tuple(
                EnableSetting(line.key, line.value, line.text, line.is_required) for line in lines
            ),
            offer.block.text,
            tuple(offer.notes),
            {name: self._lacked(name, slug, finder) for name in offer.lacking},
            true_of,
            offer.is_whole,
        )
        ran = self._executed.get(rulebook.read_in.name, {}) if rulebook.was_read else {}
        basis = AnswerBasis.EXECUTED if ran.get(slug) == offer.digest else AnswerBasis.MODEL_READ
        is_main = offer.plain.rules.entry is rulebook.entries[0].entry
        settings = tuple(_settings(offer, slug, method, is_main))
        is_combination = method.is_recipe and len(method.computes) >= _FACETS_OF_A_COMBINATION
        place = _place(next(iter(citations), None))
        return ProfiledOffer(enable, offer.how, basis, offer.tier, settings, place, is_combination)

    def _lacked(self, name: str, slug: str, finder: OfferFinder) -> str:
        """A part by its name, and a facet with the value that the paper gives it."""
        if name not in RULE_FACETS:
            return self._methods[name].name
        for part, method in self._methods.items():
            if method.part_of == slug and name in method.facets[:1] and finder.offer(part):
                return f"{method.name} together with the rest"
        recipe = self._methods[slug]
        defined = recipe.computes[name].examples if name in recipe.computes else ()
        wanted = recipe.objective.get(name, next(iter(defined), True))
        title = RULE_FACETS[name].title
        return title if wanted is True else f"{title} ({facet_words(wanted)})"  # type: ignore[arg-type]


def _settings(
    offer: MethodOffer, slug: str, method: MethodEntry, is_main: bool
) -> Iterator[Setting]:
    """What selects the method: its required keys, else its default, else its entry point."""
    plain, rules = offer.plain, offer.plain.rules
    lines = [line for line in offer.block.lines if line.is_required or method.is_recipe]
    if not lines:
        for name in selecting_keys(plain, slug, method)[:1]:
            if (value := plain.values[name]) is not UNKNOWN and value is not None:
                lines = list(write_block(rules, {name: as_written(value)}).lines)
    entry = rules.entry.entry
    program = Setting("entrypoint", entry, entry)
    if rules.entry.style == "python":
        trainer = entry.rpartition(".")[2]
        program = Setting("trainer", trainer, f"{trainer}(...)")
    elif rules.entry.style not in ("yaml", "toml"):
        program = Setting("entrypoint", entry, write_block(rules, {}).text)
    yield from (_setting(offer, line) for line in lines)
    if not lines or not is_main:
        yield program


def _setting(offer: MethodOffer, line: BlockLine) -> Setting:
    rules = offer.plain.rules
    key = next(key for key in rules.keys.values() if key.key == line.key)
    config_class = _CONFIG_CLASS.search(rules.entry.template)
    is_field = config_class and rules.entry.style == "python" and key.slot == "settings"
    text = f"{config_class[1]}({line.text})" if config_class and is_field else line.text
    default = None if key.default is None else shown_value(key, key.default)
    return Setting(line.key, line.value, text, default)


def _changed_rules(rulebook: Rulebook) -> Iterator[ChangedRule]:
    for part in () if rulebook.was_read else rulebook.parts:
        if (citation := rulebook.cite(part)) and citation.true_of and (place := _place(citation)):
            yield ChangedRule(describe(part), citation.true_of.label, place)


def _place(citation: RuleCitation | None) -> CodePlace | None:
    return CodePlace(citation.commit, citation.code.path, citation.code.line) if citation else None
