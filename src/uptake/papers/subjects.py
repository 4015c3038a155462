"""Decide whether a paper offers a training method that a framework could implement."""

import re
from collections.abc import Sequence

from uptake.domain.papers import CoinedName, Paper
from uptake.domain.vocabulary import PaperKind, Subject
from uptake.papers.labels import Label

_BY_KIND = {
    PaperKind.GENERAL_METHOD: Subject.RL,
    PaperKind.EMBEDDED_METHOD: Subject.RL,
    PaperKind.PREFERENCE: Subject.PREFERENCE,
    PaperKind.DISTILLATION: Subject.DISTILLATION,
}
_BY_WORDS = {
    Subject.DISTILLATION: re.compile(r"distill", re.IGNORECASE),
    Subject.PREFERENCE: re.compile(r"[Pp]reference|DPO"),
    Subject.RL: re.compile(r"Policy|Advantage|Reinforce|REINFORCE|RL|PO\b"),
}


def subject_of(paper: Paper, names: Sequence[CoinedName], label: Label | None) -> Subject | None:
    if label and label.kind in _BY_KIND:
        return _BY_KIND[label.kind]
    text = " ".join([paper.title, *(f"{coined.name} {coined.expansion}" for coined in names)])
    return next((subject for subject, words in _BY_WORDS.items() if words.search(text)), None)
