"""Score the classifier on papers that it was not trained on."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from uptake.domain.papers import Label
from uptake.domain.vocabulary import PaperKind
from uptake.papers.training import TrainingExample, train

_CONFIDENT = 0.8


@dataclass(frozen=True, slots=True)
class _Prediction:
    truth: Label
    guess: Label


def cross_validate(examples: Sequence[TrainingExample], folds: int) -> dict[str, float]:
    """Each paper is labelled by a whole model, pruned and rounded, built without its fold."""
    shuffled = random.Random(0).sample(examples, len(examples))
    outcomes = []
    for fold in range(folds):
        model = train([example for at, example in enumerate(shuffled) if at % folds != fold])
        outcomes += [_Prediction(e.label, model.label(e.features)) for e in shuffled[fold::folds]]
    general = PaperKind.GENERAL_METHOD
    with_component = [o for o in outcomes if o.truth.component]
    confident = [o for o in outcomes if (o.guess.confidence or 0) >= _CONFIDENT]
    return {
        "general_precision": _share(
            o.truth.kind == general for o in outcomes if o.guess.kind == general
        ),
        "general_recall": _share(
            o.guess.kind == general for o in outcomes if o.truth.kind == general
        ),
        "general_f1": _f1([(o.truth.kind == general, o.guess.kind == general) for o in outcomes]),
        "kind": _share(o.truth.kind == o.guess.kind for o in outcomes),
        "component": _share(o.truth.component == o.guess.component for o in with_component),
        "component_where_given": _share(
            o.truth.component == o.guess.component for o in with_component if o.guess.component
        ),
        "model_report_f1": _f1(
            [(bool(o.truth.model_report), bool(o.guess.model_report)) for o in outcomes]
        ),
        "confident": len(confident) / len(outcomes),
        "kind_where_confident": _share(o.truth.kind == o.guess.kind for o in confident),
    }


def _share(results: Iterable[bool]) -> float:
    listed = list(results)
    return sum(listed) / max(len(listed), 1)


def _f1(pairs: list[tuple[bool, bool]]) -> float:
    return 2 * sum(map(all, pairs)) / max(sum(map(sum, pairs)), 1)
