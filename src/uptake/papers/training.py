"""Fit the classifier. Only this module needs scikit-learn.

Several linear SVMs each answer one question, and a logistic regression weighs their held-out
answers into probabilities. Both stages are linear, so they fold into one table of weights.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.svm import LinearSVC

from uptake.domain.papers import Label
from uptake.domain.vocabulary import PaperKind
from uptake.papers.classifier import Classifier, Features, LinearModel

_GENERAL, _EMBEDDED = PaperKind.GENERAL_METHOD, PaperKind.EMBEDDED_METHOD
_APPLIED = PaperKind.APPLICATION
_MIN_PAPERS_PER_FEATURE = 3
_MAX_FEATURES = {"kind": 25_000, "component": 8_000, "model_report": 5_000}
_WEIGHT_LEVELS = 100
_INNER_FOLDS = 4


@dataclass(frozen=True, slots=True)
class TrainingExample:
    features: Features
    label: Label


@dataclass(frozen=True, slots=True)
class _Question:
    """Tell the classes `yes` from the classes `no`, or from all others."""

    yes: tuple[str, ...]
    no: tuple[str, ...] = ()


# A general method is a method, and is general. Each half is easier to learn than the whole.
_KIND_QUESTIONS = (
    _Question((_GENERAL, _EMBEDDED)),
    _Question((_GENERAL, _EMBEDDED, _APPLIED)),
    _Question((_GENERAL,), (_EMBEDDED, _APPLIED)),
    _Question((_GENERAL,), (PaperKind.OTHER, PaperKind.ANALYSIS)),
)


def train(examples: Sequence[TrainingExample]) -> Classifier:
    """Raises ValueError where a label has too few examples or only one value."""
    answers: dict[str, list[str | None]] = {
        "kind": [example.label.kind.value for example in examples],
        "component": [example.label.component for example in examples],
        "model_report": [
            None if example.label.model_report is None else str(example.label.model_report).lower()
            for example in examples
        ],
    }
    models = {}
    for name, classes in answers.items():
        known = [(e.features, c) for e, c in zip(examples, classes, strict=True) if c is not None]
        counts = Counter(answer for _, answer in known)
        if sum(count >= 2 * _INNER_FOLDS for count in counts.values()) < 2:
            raise ValueError(f"{name} needs two values with {2 * _INNER_FOLDS} papers each")
        models[name] = _fit(known, _KIND_QUESTIONS if name == "kind" else (), _MAX_FEATURES[name])
    return Classifier(**models)


def _fit(
    known: list[tuple[Features, str]], extra: Sequence[_Question], max_features: int
) -> LinearModel:
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform([features for features, _ in known])
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    papers_with = np.bincount(matrix.indices, minlength=matrix.shape[1])
    common = np.flatnonzero(papers_with >= _MIN_PAPERS_PER_FEATURE)
    matrix, names = matrix[:, common], vectorizer.get_feature_names_out()[common]
    answers = np.array([answer for _, answer in known])
    questions = [*(_Question((answer,)) for answer in np.unique(answers)), *extra]

    held_out = np.zeros((len(answers), len(questions)))
    for seen, unseen in KFold(_INNER_FOLDS, shuffle=True, random_state=0).split(answers):
        weights, biases = _answer_all(matrix[seen], answers[seen], questions)
        held_out[unseen] = matrix[unseen] @ weights + biases
    weigher = LogisticRegression(max_iter=1000).fit(held_out, answers)
    mixing, offsets = weigher.coef_, weigher.intercept_
    if len(weigher.classes_) == 2:
        mixing, offsets = np.vstack([0 * mixing, mixing]), np.append(0.0, offsets)

    weights, biases = _answer_all(matrix, answers, questions)
    weights, biases = weights @ mixing.T, mixing @ biases + offsets
    influence = np.abs(weights).sum(axis=1) * np.sqrt(np.bincount(matrix.indices, matrix.data**2))
    kept = np.sort(np.argsort(-influence, kind="stable")[:max_features])
    step = float(np.abs(weights[kept]).max()) / _WEIGHT_LEVELS or 1.0
    rounded = np.zeros_like(weights)
    rounded[kept] = np.rint(weights[kept] / step)
    # What pruning and rounding take away on average goes into the biases.
    biases = biases + (matrix @ (weights - rounded * step)).mean(axis=0)
    return LinearModel(
        classes=weigher.classes_.tolist(),
        biases=np.round(biases, 4).tolist(),
        step=round(step, 6),
        weights={names[i]: rounded[i].astype(int).tolist() for i in kept if rounded[i].any()},
    )


def _answer_all(matrix: Any, answers: Any, questions: Sequence[_Question]) -> tuple[Any, Any]:
    fits = [_answer(matrix, answers, question) for question in questions]
    return np.column_stack([weights for weights, _ in fits]), np.array([bias for _, bias in fits])


def _answer(matrix: Any, answers: Any, question: _Question) -> tuple[Any, float]:
    if question.no:
        asked = np.isin(answers, question.yes + question.no)
        matrix, answers = matrix[asked], answers[asked]
    is_yes = np.isin(answers, question.yes)
    if is_yes.all() or not is_yes.any():
        return np.zeros(matrix.shape[1]), 1.0 if is_yes.any() else -1.0
    yes, no = (
        np.bincount(matrix[rows].indices, minlength=matrix.shape[1]) + 1.0
        for rows in (is_yes, ~is_yes)
    )
    # Rare features count for more, and so do those that lean to one answer (as in NBSVM).
    rarity = (1 + np.log((len(answers) + 2) / (yes + no))) / 4
    scale = rarity * np.sqrt(np.abs(np.log(yes / yes.sum() * no.sum() / no)))
    scaled = matrix.copy()
    scaled.data *= scale[scaled.indices]
    svm = LinearSVC(C=0.4, tol=0.01, dual=True, random_state=0).fit(scaled, is_yes)
    return svm.coef_[0] * scale, float(svm.intercept_[0])
