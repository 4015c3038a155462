"""The parts of an abstract: background, the sentence that states the contribution, and the rest."""

import re
from dataclasses import dataclass

from uptake.domain.papers import Paper
from uptake.names.latex import plain_text

_MAX_TEXT = 6000
_SENTENCE_BREAK = re.compile(r"(?<=[.?!])(?<!Dr\.) (?=[A-Z])")
_PROPOSES = re.compile(
    r"\b(?:we|paper|work|study|report)\b[^.]{0,40}?"
    r"\b(?:propos|introduc|present|develop|design|devis|deriv)"
)
_FIRST_PERSON = re.compile(r"\b(?:we|our|this (?:paper|work|study|survey|report))\b")


@dataclass(frozen=True, slots=True)
class Outline:
    """All in lower case and free of LaTeX. `sentences[turn]` states the contribution."""

    title: str
    sentences: list[str]
    turn: int

    @property
    def claim(self) -> str:
        return self.sentences[self.turn]


def outline_of(paper: Paper) -> Outline:
    abstract = plain_text(paper.abstract[:_MAX_TEXT])
    sentences = [sentence.lower() for sentence in _SENTENCE_BREAK.split(abstract)]
    return Outline(plain_text(paper.title[:_MAX_TEXT]).lower(), sentences, _turn(sentences))


def proposes(sentence: str) -> bool:
    return _PROPOSES.search(sentence) is not None


def _turn(sentences: list[str]) -> int:
    for cue in (_PROPOSES, _FIRST_PERSON):
        for index, sentence in enumerate(sentences):
            if cue.search(sentence):
                return index
    return min(1, len(sentences) - 1)
