"""The block that turns a method on: a profile's where one holds, and else what was detected."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypedDict

from pydantic import Field
from sqlalchemy import select

from uptake.domain.findings import Implementation, ReleaseState
from uptake.domain.objective import AnswerBasis, How
from uptake.domain.offers import Enable, EnableSetting, ProfiledOffer
from uptake.domain.usage import Setting
from uptake.domain.vocabulary import IN_THE_CODE, Origin, Status, Tier
from uptake.queries.base import Record
from uptake.queries.framework.targets import Target
from uptake.queries.method.summary import MethodSummary
from uptake.queries.snapshot import Snapshot
from uptake.store.findings.offers import load_offers_of
from uptake.store.tables.offers import TreeOffersRow

MAY_BE_INCOMPLETE = "This setting was only detected, and may be incomplete."


class Offered(Record):
    how: How | None = None
    basis: AnswerBasis = AnswerBasis.DETECTED
    enable: Enable | None = Field(
        default=None, description="All that must be typed. For a recipe, the nearest to be had."
    )

    @property
    def is_partial(self) -> bool:
        """It is a recipe, and some of the parts that define it are not to be had."""
        return bool(self.enable and not self.enable.is_whole)

    @property
    def cautions(self) -> list[str]:
        """What to read before pasting the block."""
        if not (enable := self.enable):
            return []
        cautions = list(enable.notes)
        if enable.lacks and enable.is_whole:
            cautions.append(f"It differs from the paper in: {', '.join(enable.lacks.values())}.")
        if enable.true_of:
            cautions.append(f"True of {enable.true_of}; this code has changed since.")
        return cautions


class OfferFields(TypedDict):
    how: How | None
    basis: AnswerBasis
    enable: Enable | None


def stored_offer(
    snapshot: Snapshot, slug: str, framework: str, tag: str | None
) -> ProfiledOffer | None:
    return offers_in(snapshot, framework, tag).get(slug)


def offers_in(snapshot: Snapshot, framework: str, tag: str | None) -> dict[str, ProfiledOffer]:
    """By slug. The default branches are loaded together, since most answers are of them all."""
    if (tag or "") not in profiled_trees(snapshot).get(framework, ()):
        return {}
    kept: dict[object, dict[str, dict[str, ProfiledOffer]]] = snapshot.store(__name__)
    if (key := (framework, tag) if tag else None) not in kept:
        kept[key] = load_offers_of(snapshot.connection, tag or "", framework if tag else None)
    return kept[key].get(framework, {})


def profiled_trees(snapshot: Snapshot) -> dict[str, dict[str, bool]]:
    """By framework and tag (empty for the branch), whether the profile rules methods out."""
    return snapshot.remember(_load_trees)


def offer_fields(
    snapshot: Snapshot,
    method: MethodSummary,
    target: Target,
    status: Status,
    source: Implementation | ReleaseState | None,
) -> OfferFields:
    """`source` is what was found in that tree. A correction of it overrules the profile."""
    name, is_there = target.framework.name, status in IN_THE_CODE
    is_corrected = isinstance(source, Implementation) and source.origin is Origin.CORRECTION
    is_described = method.origin is not Origin.DISCOVERY and not is_corrected
    offer = stored_offer(snapshot, method.slug, name, target.tag) if is_described else None
    if offer and (is_there or not offer.enable.is_whole):
        return profiled_fields(offer, is_there)
    if source and is_there:
        return detected_fields(source.settings, source.tier)
    is_read = method.often_unnamed and profiled_trees(snapshot).get(name, {}).get(target.tag or "")
    basis = AnswerBasis.MODEL_READ if is_read else AnswerBasis.DETECTED
    return {"how": None, "basis": basis, "enable": None}


def profiled_fields(offer: ProfiledOffer, is_there: bool = True) -> OfferFields:
    return {"how": offer.how if is_there else None, "basis": offer.basis, "enable": offer.enable}


def detected_fields(settings: Sequence[Setting], tier: Tier | None) -> OfferFields:
    how = How.EXAMPLE if tier is Tier.RECIPE else How.OPTION
    return {"how": how, "basis": AnswerBasis.DETECTED, "enable": _detected(settings)}


def _detected(settings: Sequence[Setting]) -> Enable | None:
    """The others may be alternatives to the first, so only a switch is suggested with it."""
    if not settings:
        return None
    first, *others = settings
    switches = [
        other for other in others if other.value == "true" and other.default not in ("true", "True")
    ]
    lines = [
        EnableSetting(setting.key, setting.value, setting.text, setting is first)
        for setting in (first, *switches)
    ]
    entry = next((setting.value for setting in settings if setting.names_program), None)
    return Enable(entry, tuple(lines), first.text, (MAY_BE_INCOMPLETE,))


def _load_trees(snapshot: Snapshot) -> dict[str, dict[str, bool]]:
    trees: dict[str, dict[str, bool]] = defaultdict(dict)
    query = select(TreeOffersRow.framework, TreeOffersRow.release, TreeOffersRow.changed_rules)
    for framework, release, changed in snapshot.connection.execute(query):
        trees[framework][release] = not changed
    return dict(trees)
