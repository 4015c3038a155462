"""An objective as rows, each with the code and the defaults that decide it."""

from pydantic import Field

from uptake.catalog.profiles.values import UNKNOWN
from uptake.domain.objective import FACETS, FacetValue, facet_words
from uptake.objective.blocks import setting_text
from uptake.objective.causes import cause_of, shown_keys
from uptake.objective.evaluation import Evaluation
from uptake.objective.rulebook import Rulebook
from uptake.queries.base import Place, Record
from uptake.queries.framework.profiles import place_of
from uptake.queries.framework.targets import Target

MAX_DEFAULTS = 2


class FacetRow(Record):
    facet: str
    title: str
    value: FacetValue
    words: str
    defaults: list[str] = Field(description="Keys that decide it, and are left at their defaults.")
    true_of: str | None = Field(description="Set where the code has changed since that release.")
    evidence: list[Place]


def facet_rows(target: Target, rulebook: Rulebook, evaluation: Evaluation) -> list[FacetRow]:
    rows = []
    for facet, value in evaluation.objective.items():
        cause = cause_of(evaluation, facet)
        citation = rulebook.cite(cause.rule) if cause else None
        title = FACETS[facet].title
        rows.append(
            FacetRow(
                facet=facet,
                title=title,
                value=value,
                words=facet_words(value),
                defaults=_defaults(evaluation, shown_keys(evaluation, facet))[:MAX_DEFAULTS],
                true_of=citation.true_of.label if citation and citation.true_of else None,
                evidence=place_of(target, citation, f"Decides: {title}."),
            )
        )
    return rows


def _defaults(evaluation: Evaluation, names: list[str]) -> list[str]:
    rules, texts = evaluation.rules, []
    for name in names:
        value = evaluation.values[name]
        if value is not UNKNOWN and not evaluation.is_typed(name):
            texts.append(setting_text(rules.keys[name], value))
    return texts
