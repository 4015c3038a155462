"""Predict a paper's labels with linear models, in plain Python, from the weights in the package."""

import gzip
import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache
from operator import mul
from pathlib import Path

from uptake.domain.papers import Label
from uptake.domain.vocabulary import PaperKind

MODEL_FILE = Path(__file__).with_name("classifier.json.gz")
CREDIT = (
    'Trained on the labels of Taiheng Pan, "From RL Papers to Framework Code", arXiv 2610.28027, '
    "CC BY 4.0."
)
_METHOD_KINDS = (PaperKind.GENERAL_METHOD, PaperKind.EMBEDDED_METHOD)
_MAY_BE_A_METHOD = 0.1
Features = Mapping[str, float]


@dataclass(frozen=True)
class LinearModel:
    """A feature's weights, one per class, are whole multiples of `step`, to keep the file small."""

    classes: list[str]
    biases: list[float]
    step: float
    weights: dict[str, list[int]]

    def probabilities(self, features: Features) -> dict[str, float]:
        known = sorted(features.keys() & self.weights.keys())
        values = [features[feature] for feature in known]
        columns = zip(*(self.weights[feature] for feature in known), strict=True)
        sums = [sum(map(mul, column, values)) for column in columns] or [0.0] * len(self.classes)
        scores = [bias + self.step * total for bias, total in zip(self.biases, sums, strict=True)]
        odds = [math.exp(score - max(scores)) for score in scores]
        return {name: share / sum(odds) for name, share in zip(self.classes, odds, strict=True)}


@dataclass(frozen=True)
class Classifier:
    kind: LinearModel
    component: LinearModel
    model_report: LinearModel

    def label(self, features: Features, kinds: Mapping[str, float] | None = None) -> Label:
        """A paper gets a component only if it may well change a part of RL training."""
        kinds = kinds or self.kind.probabilities(features)
        kind = _likeliest(kinds)
        method_chance = sum(kinds.get(method, 0.0) for method in _METHOD_KINDS)
        return Label(
            kind=PaperKind(kind),
            component=self._component(features) if method_chance >= _MAY_BE_A_METHOD else None,
            model_report=self._is_model_report(features),
            confidence=round(kinds[kind], 3),
        )

    def complete(self, imported: Label, features: Features) -> Label:
        """Fill in what an imported label leaves out."""
        component, model_report = imported.component, imported.model_report
        if imported.lacks_component:
            component = self._component(features)
        if model_report is None:
            model_report = self._is_model_report(features)
        return Label(imported.kind, component, model_report)

    def save(self, path: Path) -> None:
        content = json.dumps({"credit": CREDIT, "models": asdict(self)}, separators=(",", ":"))
        # With no time in its header, the same model is the same bytes.
        path.write_bytes(gzip.compress(content.encode(), mtime=0))

    def _component(self, features: Features) -> str:
        return _likeliest(self.component.probabilities(features))

    def _is_model_report(self, features: Features) -> bool:
        return _likeliest(self.model_report.probabilities(features)) == "true"


@cache
def load_classifier(path: Path = MODEL_FILE) -> Classifier:
    models = json.loads(gzip.decompress(path.read_bytes()))["models"]
    return Classifier(**{name: LinearModel(**fields) for name, fields in models.items()})


def _likeliest(probabilities: Mapping[str, float]) -> str:
    return max(probabilities, key=probabilities.__getitem__)
