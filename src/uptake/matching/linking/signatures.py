"""An option in the normal form that names and spellings are compared with."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from uptake.domain.code import OptionKind, Span
from uptake.options.words import is_algorithmic, is_infrastructure, snake, words

# A key and its value.
OptionIdentity = tuple[str, str]


class Shape(Enum):
    CHOICE = auto()  # a value of a key
    KEY = auto()
    CLASS = auto()
    FUNCTION = auto()
    ENTRYPOINT = auto()


DECLARED = frozenset({OptionKind.FLAG, OptionKind.FIELD, OptionKind.DEFAULT})
_NOT_OPTIONS = {OptionKind.TYPE_ALIAS, OptionKind.CITATION, OptionKind.UNREAD, OptionKind.SKIPPED}
_NAMED = {
    OptionKind.CLASS: Shape.CLASS,
    OptionKind.FUNCTION: Shape.FUNCTION,
    OptionKind.ENTRYPOINT: Shape.ENTRYPOINT,
}
_CLASS_NOISE = {"config", "configs", "arguments", "args", "mixin", "settings", "params", "cfg"}
_SELECTOR_WORDS = frozenset(
    """adv advantage advantages algo algos algorithm algorithms correction distill distillation
    estimator estimators importance loss losses objective pg rlhf stage trainer trainers variant
    reweight critic kd""".split()  # noqa: SIM905
)
_BOOLEAN = re.compile(r"switch|(?:\w+\[)*(?:bool|Literal\[True)\]*(?: \| None)?")
_SELECTOR_KEYS = {"rl", "rl_type", "rl_method", "rl_mode", "train_method", "training_method"}
_GRADER_WORDS = {"manager", "rm", "source", "task", "data", "prompt", "template"}


@dataclass(frozen=True, slots=True)
class Signature:
    """`keys` are the ways to say the key, shortest first: `type`, `kl_ctrl_type`.

    A selector is a key whose values choose the algorithm. `identity` is the same wherever one
    framework declares, compares or reads the same thing.
    """

    shape: Shape
    keys: tuple[str, ...]
    value: str
    is_algorithmic: bool
    is_selector: bool
    identity: OptionIdentity


def signature_of(span: Span) -> Signature | None:
    """None for what a user can neither set nor run."""
    kind, key, value, owner = span.option[:4]
    if kind is OptionKind.ENTRYPOINT:
        value = span.path.rpartition("/")[2].removesuffix(".py")
    is_of_a_class = kind in (OptionKind.FIELD, OptionKind.DOCUMENTED) and key[:1] != "-"
    return _signature(kind, key, value, owner if is_of_a_class else "")


def owner_words(owner: str) -> tuple[str, ...]:
    return tuple(word for word in words(owner) if word not in _CLASS_NOISE)


@lru_cache(maxsize=1 << 17)
def _signature(kind: OptionKind, key: str, value: str, owner: str) -> Signature | None:
    if kind in _NOT_OPTIONS:
        return None
    if shape := _NAMED.get(kind):
        name = snake(value)
        return Signature(shape, (kind.value,), name, True, False, (kind.value, name))
    parts = [snake(part) for part in key.split(".")]
    if container := "_".join(owner_words(owner)):
        parts.insert(0, container)
    keys = tuple("_".join(parts[start:]) for start in reversed(range(len(parts))))
    # A key of one word, such as `type`, means something only with its container.
    own = keys[0] if "_" in keys[0] or len(keys) == 1 else keys[1]
    found = set(words(own))
    is_selector = (
        bool(found & _SELECTOR_WORDS or own in _SELECTOR_KEYS or {"scale", "rewards"} <= found)
        and not found & _GRADER_WORDS
        and not is_infrastructure(own)
    )
    is_discriminator = keys[0] in ("type", "name") and own.removesuffix(f"_{keys[0]}") == snake(
        value
    )
    is_selector = is_selector or (is_discriminator and is_algorithmic(own))
    algorithmic = is_selector or is_algorithmic(own) or is_algorithmic(keys[-1])
    shape = Shape.CHOICE if value else Shape.KEY
    return Signature(shape, keys, snake(value), algorithmic, is_selector, (own, snake(value)))


def is_switch(span: Span) -> bool:
    option = span.option
    return (option.default or "").lower() in ("true", "false") or bool(
        _BOOLEAN.fullmatch(option.type)
    )
