"""Decide whether a paper offers a training method that a framework could implement.

The classifier knows a paper's main contribution. Rules add what it cannot: a method on the side
of a model report or a study, and papers unlike the pool, such as early or offline work.
"""

import re
from collections.abc import Mapping, Sequence

from uptake.domain.papers import CoinedName, Paper
from uptake.domain.vocabulary import PaperKind, Subject
from uptake.papers.outline import Outline
from uptake.papers.terms import TERM_GROUPS

SUBJECT_OF_KIND = {
    PaperKind.GENERAL_METHOD: Subject.RL,
    PaperKind.EMBEDDED_METHOD: Subject.RL,
    PaperKind.PREFERENCE: Subject.PREFERENCE,
    PaperKind.DISTILLATION: Subject.DISTILLATION,
}
_RL = r"(?:\brl(?:vr|hf)?|reinforcement learning)\)?(?: \(rl\))?"
_TOPIC = {
    Subject.RL: re.compile(
        r"reinforce(?!ment learning (?:from|with) human)|\brl(?!hf)|grpo|ppo\b|rollout"
        r"|policy (?:optimi|gradient)|advantage (?!of|over)"
    ),
    Subject.PREFERENCE: re.compile(
        r"preference|dpo\b|direct alignment|\bdaas?\b|(?:human|ai) feedback"
    ),
    Subject.DISTILLATION: re.compile(r"distill|teacher|\bkd\b|\bopd\b"),
}
# Words that name or describe a training method, rather than a use of one.
_METHOD = {
    Subject.RL: re.compile(
        r"policy (?:optimi|gradient|alignment)|advantage (?:estimat|function|shaping)|grpo\b|ppo\b"
        rf"|{_RL} (?:training )?(?:algorithm|objective|paradigm)|\breinforce\b|stabili[sz]es rl"
        r"|^\S+ reinforcement learning (?:with|via|from) "
    ),
    Subject.PREFERENCE: re.compile(
        r"preference (?:optimi|learning|alignment)|dpo\b|alignment (?:objective|algorithm|loss)"
    ),
    Subject.DISTILLATION: re.compile(r"(?<!data )(?<!dataset )distillation(?! data)|\bopd\b"),
}
_GLOSS = re.compile(
    r"\)?(?:,| \(|:)?(?: (?!(?:for|that|which|to|with|using|on|via|by|trained)\b)[^ ;]+){0,10}"
)
_MODEL = re.compile(r"\b(?:models?|llms?|[0-9.]+b)\b[,.]?$|^ [0-9.]+b\b")
_NOT_A_METHOD = re.compile(
    r"\b(?:survey|review|tutorial|benchmark|benchmarking|dataset|library|toolkit|position)\b"
)
_CHANGES_RL = re.compile(
    rf"\b(?:new|novel|scalable|robust|stable|improved)(?: [a-z-]+){{0,2}} {_RL} "
    r"(?:training )?(?:algorithm|objective|recipe|protocol|implementation)"
)
_ADVISES = re.compile(r"recipe|reward shaping|we propose|techniques|implementation details")
_OFFERS = re.compile(r"\b(?:method|algorithm|objective|loss|approach|technique|recipe)")
_ALIGNMENT = re.compile(
    r"(?:model|llm)s? alignment|align\w* (?:of |for )?(?:large )?(?:language|llm)|rlhf|self-play"
    r"|(?:human|ai) (?:feedback|preference)"
)
# A title with one of these is about a use. The exceptions are also words for parts of RL.
_FIELDS = (TERM_GROUPS["domain"] | TERM_GROUPS["task"]) - {"game", "games", "memory", "routing"}
_CUES = (
    "istill",
    "reference",
    "einforce",
    "olicy",
    "RL",
    "PO",
    "eedback",
    "lignment",
    "elf-play",
    "elf-Play",
    "REINFORCE",
)
_LIKELY, _POSSIBLE = 0.5, 0.12


def speaks_of_training(paper: Paper) -> bool:
    """A quick test that spares most papers the rest."""
    return any(cue in paper.abstract or cue in paper.title for cue in _CUES)


def subject_of_name(coined: CoinedName, outline: Outline) -> Subject | None:
    """What a name stands for, by its own words or those that describe it: "X, an RL algorithm"."""
    for text in (f"{coined.name} {coined.expansion or ''}".lower(), _gloss(coined, outline)):
        # The head of a phrase comes last: "Distilled Policy Optimization" is RL.
        ends = {
            subject: m.end() for subject, words in _METHOD.items() for m in words.finditer(text)
        }
        if ends:
            return max(ends, key=ends.__getitem__)
    return None


def is_model_name(coined: CoinedName, outline: Outline) -> bool:
    return _MODEL.search(_gloss(coined, outline)) is not None


def may_have_subject(outline: Outline, named: Sequence[Subject]) -> bool:
    """Whether a paper outside the pool is worth the classifier's time."""
    headline = f"{outline.title} {outline.claim}"
    return bool(named or _ALIGNMENT.search(headline) or any(_mentions(headline).values()))


def subject_of(
    outline: Outline, named: Sequence[Subject], kinds: Mapping[str, float], in_pool: bool
) -> Subject | None:
    """`named` are the subjects of the paper's names, and `kinds` the probabilities of its kind."""
    kind = PaperKind(max(kinds, key=kinds.__getitem__))
    # Every field distils models, so only a named RL or preference method outweighs such a title.
    if not in_pool and set(named) <= {Subject.DISTILLATION} and _names_a_field(outline.title):
        return None
    # The classifier has seen few offline methods, and takes those outside the pool for RL.
    if kind in SUBJECT_OF_KIND and (in_pool or SUBJECT_OF_KIND[kind] is not Subject.RL):
        return SUBJECT_OF_KIND[kind]
    if named and not _NOT_A_METHOD.search(outline.title):
        return named[0]
    if _offers_a_method(outline, kinds, in_pool):
        return _most_discussed(outline)
    own_work = " ".join(outline.sentences[outline.turn :])
    is_advice = kind is PaperKind.ANALYSIS and _ADVISES.search(own_work)
    if _CHANGES_RL.search(own_work) or (is_advice and _mentions(own_work)[Subject.RL] > 1):
        return None if kind is PaperKind.SYSTEMS else Subject.RL
    return None


def _offers_a_method(outline: Outline, kinds: Mapping[str, float], in_pool: bool) -> bool:
    chance = sum(kinds.get(kind, 0.0) for kind in SUBJECT_OF_KIND)
    if chance >= _LIKELY:
        return True
    if _NOT_A_METHOD.search(outline.title) or kinds.get(PaperKind.APPLICATION, 0.0) > _LIKELY:
        return False
    if titled := {subject for subject, words in _METHOD.items() if words.search(outline.title)}:
        return chance >= _POSSIBLE or not (in_pool or Subject.DISTILLATION in titled)
    is_on_training = _ALIGNMENT.search(outline.title) or outline.title.startswith("distilling")
    offers = _OFFERS.search(" ".join(outline.sentences[outline.turn :]))
    is_on_training = is_on_training and _most_discussed(outline) is not None
    return bool(not in_pool and is_on_training and offers)


def _names_a_field(title: str) -> bool:
    return not _FIELDS.isdisjoint(re.findall("[a-z]+", title))


def _gloss(coined: CoinedName, outline: Outline) -> str:
    name = coined.name.lower()
    for sentence in outline.sentences[outline.turn :]:
        if name in sentence and (gloss := _GLOSS.match(sentence, sentence.index(name) + len(name))):
            return gloss[0]
    return ""


def _mentions(text: str) -> dict[Subject, int]:
    return {subject: len(words.findall(text)) for subject, words in _TOPIC.items()}


def _most_discussed(outline: Outline) -> Subject | None:
    """The title counts three times, and the sentence that states the contribution twice."""
    own_work = outline.sentences[outline.turn :]
    counts = _mentions(" ".join([*[outline.title] * 3, outline.claim, *own_work]))
    subject = max(counts, key=counts.__getitem__)
    return subject if counts[subject] else None
