"""Overrule what was detected with what a profile says, in the trees where one holds."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from uptake.domain.findings import (
    Correction,
    Evidence,
    Findings,
    FrameworkCopy,
    Implementation,
    ReleaseState,
)
from uptake.domain.frameworks import permalink
from uptake.domain.offers import ProfiledOffer, TreeOffers
from uptake.domain.usage import Setting
from uptake.domain.vocabulary import IN_THE_CODE, Change, Origin, Status, Tier, name_key
from uptake.status.code import found_in_release, found_on_branch

_REASON = "The code that computes it."


def with_profiles(findings: Findings, trees: Iterable[TreeOffers]) -> Findings:
    """Applying it again changes nothing, so it also serves for the starter findings."""
    by_framework: dict[str, dict[str, TreeOffers]] = defaultdict(dict)
    for tree in trees:
        by_framework[tree.framework][tree.release] = tree
    landed = {(found.method, found.framework): found for found in findings.implementations}
    states: dict[tuple[str, str], dict[str, ReleaseState]] = defaultdict(dict)
    for state in findings.release_states:
        states[state.method, state.framework][state.release] = state
    known = {method.slug for method in findings.methods if method.origin is Origin.CATALOG}
    composites = {method.part_of for method in findings.methods}
    corrections = list(findings.corrections)
    for copy in findings.frameworks:
        own = by_framework[copy.framework.name]
        described = {slug for tree in own.values() for slug in (*tree.offers, *tree.denials)}
        for slug in sorted(described & known):
            key = slug, copy.framework.name
            method = _ProfiledMethod(slug, copy, own, slug in composites)
            detected, detected_states = landed.pop(key, None), states[key]
            if detected and method.is_only_alluded_to(detected):
                detected, detected_states = None, {}
            states[key] = method.states(detected_states)
            if implementation := method.implementation(detected, detected_states, states[key]):
                landed[key] = implementation
            elif detected:
                corrections += method.stated_lack()
    return replace(
        findings,
        implementations=list(landed.values()),
        release_states=[state for by_tag in states.values() for state in by_tag.values()],
        corrections=corrections,
        offers=[tree for own in by_framework.values() for tree in own.values()],
    )


@dataclass(frozen=True)
class _ProfiledMethod:
    slug: str
    copy: FrameworkCopy
    trees: Mapping[str, TreeOffers]
    is_composite: bool

    def states(self, detected: Mapping[str, ReleaseState]) -> dict[str, ReleaseState]:
        states: dict[str, ReleaseState] = {}
        has_run = False
        for tag in (release.tag for release in self.copy.releases):
            state = detected.get(tag)
            runs = state is not None and state.status is Status.AVAILABLE
            bare = ReleaseState(self.slug, self.copy.framework.name, tag, Status.AVAILABLE)
            if offer := self._offer(tag, is_detected=runs):
                states[tag] = replace(
                    bare,
                    tier=offer.tier,
                    settings=self._settings(offer, state.settings if state else ()),
                    example=state.example if state else None,
                    evidence=self._evidence(offer),
                )
            elif (
                state
                and state.status is not Status.REMOVED
                and not (runs and self._denies(tag, state.tier))
            ):
                states[tag] = state
            elif has_run:
                states[tag] = replace(bare, status=found_in_release(runs=False, is_declared=False))
            has_run = has_run or (tag in states and states[tag].status is Status.AVAILABLE)
        return states

    def implementation(
        self,
        detected: Implementation | None,
        detected_states: Mapping[str, ReleaseState],
        states: Mapping[str, ReleaseState],
    ) -> Implementation | None:
        usable = [tag for tag, state in states.items() if state.status is Status.AVAILABLE]
        was_there = detected is not None and detected.status in IN_THE_CODE
        offer = self._offer("", is_detected=was_there)
        runs = bool(offer) or (
            was_there and not self._denies("", detected.tier if detected else None)
        )
        if not (runs or usable) and (was_there or not detected):
            return None
        found = detected or self._unnamed(usable)
        if runs and usable and not was_there:
            # An option that came after the method and has gone again does not date it.
            found = min(found, self._unnamed(usable), key=lambda landing: landing.date)
        latest = self.copy.releases[-1].tag if self.copy.releases else None
        in_latest = (state := detected_states.get(latest or "")) and state.status in IN_THE_CODE
        status = found_on_branch(
            runs=runs,
            released_in=usable,
            latest=latest,
            in_recipe_repository=bool(
                detected and detected.status is Status.AVAILABLE and not in_latest
            ),
        )
        events = found.events
        if runs and events and events[-1].change is Change.REMOVED:
            # Only its option went.
            events = events[:-1]
        first = usable[0] if usable else None if detected_states else found.first_release
        found = replace(found, status=status, first_release=first, events=events)
        if not offer:
            return found if runs else replace(found, settings=())
        evidence = dict.fromkeys(filter(None, (self._evidence(offer), *found.evidence)))
        settings = self._settings(offer, found.settings)
        found = replace(found, is_whole=offer.enable.is_whole)
        return replace(found, tier=offer.tier, settings=settings, evidence=tuple(evidence))

    def is_only_alluded_to(self, detected: Implementation) -> bool:
        """One option that came with a word about a recipe does not offer that recipe in part."""
        offer = self._offer("", is_detected=True)
        return bool(offer and not offer.enable.is_whole and detected.origin is Origin.DISCOVERY)

    def stated_lack(self) -> list[Correction]:
        denial = self.trees[""].denials.get(self.slug) if "" in self.trees else None
        if not (denial and denial.note and (place := denial.place)):
            return []
        name = self.copy.framework.name
        link = permalink(name, place.commit, place.path, place.line)
        return [Correction(self.slug, name, denial.note, link)]

    def _offer(self, tag: str, is_detected: bool) -> ProfiledOffer | None:
        """The nearest block to a recipe serves only where the framework offers that recipe."""
        offer = self.trees[tag].offers.get(self.slug) if tag in self.trees else None
        return offer if offer and (offer.enable.is_whole or is_detected) else None

    def _settings(self, offer: ProfiledOffer, detected: Sequence[Setting]) -> tuple[Setting, ...]:
        """The one that selects the method first: a block has no such order, and no defaults."""
        if self.is_composite or not detected:
            return offer.settings
        selector, block = detected[0], offer.settings
        is_named = name_key(selector.value) == name_key(self.slug)
        needs_nothing = bool(block) and all(map(_is_default, block))
        is_left_out = all(setting.key != selector.key for setting in block)
        if is_left_out and _is_default(selector) and (is_named or needs_nothing):
            return selector, *block
        first = next((own for found in detected for own in block if _agree(own, found)), None)
        return tuple(sorted(block, key=lambda setting: setting is not first))

    def _denies(self, tag: str, tier: Tier | None) -> bool:
        """A profile leaves most examples unread, and knows nothing of an option added since."""
        tree = self.trees.get(tag)
        if not (tree and (denial := tree.denials.get(self.slug))):
            return False
        if denial.place:
            return tree.was_read or tree.rules_out
        return tree.was_read and tier in (Tier.DEFAULT, Tier.CORE)

    def _unnamed(self, usable: list[str]) -> Implementation:
        """No option dates it, so the first tree that has it gives an upper bound."""
        copy, name = self.copy, self.copy.framework.name
        first = next((release for release in copy.releases if release.tag in usable), None)
        offers = (tree.offers.get(self.slug) for tree in self.trees.values())
        assert copy.head and copy.as_of
        commit, date = (first.commit, first.date) if first else (copy.head, copy.as_of)
        found = Implementation(
            self.slug, name, Status.AVAILABLE, Tier.CORE, Origin.CATALOG, name, commit, date,
            date_is_upper_bound=True, is_named=False,
            is_combination=any(offer.is_combination for offer in offers if offer),
        )  # fmt: skip
        return replace(found, events=found.history)

    def _evidence(self, offer: ProfiledOffer) -> Evidence | None:
        name, place = self.copy.framework.name, offer.place
        return Evidence(name, place.commit, place.path, place.line, _REASON) if place else None


def _is_default(setting: Setting) -> bool:
    return setting.default is not None and setting.default.lower() == setting.value.lower()


def _agree(own: Setting, found: Setting) -> bool:
    """Another number is tuning, but another word is another route."""
    return own.key == found.key and (own.value == found.value or not found.value[:1].isalpha())
