"""Defaults that bear on what a run learns: of a config class, a flag, or a framework's own YAML."""

import re
from collections.abc import Iterable, Iterator

from uptake.advisories.diffs.areas import area_of_name
from uptake.advisories.diffs.statements import FlatStatement, squashed
from uptake.options.words import is_algorithmic, snake

# An annotation can have `=` in it, as in `Annotated[float, Field(ge=0)]`.
_FIELD = re.compile(r"(\w+): .+? = (.*)")
_FIELD_LINE = re.compile(rb"    (?:\w+: .+|\]) = ")
_FLAG = re.compile(r"""[\w.]*add_argument\( ?["']([\w.-]+)["'](.*)""")
_DEFAULT = re.compile(r"\bdefault=([^,)]*)")
_SETTING = re.compile(r"^( *)(\w+):(?: +([^#\n]*))?", re.MULTILINE)
_WEIGHT = re.compile(r"coef\w*$")
_POSITIVE = re.compile(r"0?\.0*[1-9]\d*|[1-9]e-\d+")
_OF_TRAINING = re.compile(
    r"(?:^|_)(?:lr|learning_rate|beta|gamma|lam|lambd?a?|top_[pk]|dtype|num_generations|epochs"
    r"|weight_decay|(?:response|completion|prompt)_len(?:gth)?|grad_(?:norm|clip))$"
)


def may_set_a_default(line: bytes) -> bool:
    return b"default=" in line or bool(_FIELD_LINE.match(line))


def replaces_a_setting(went: Iterable[bytes], came: Iterable[bytes]) -> bool:
    """Of lines of YAML."""
    old, new = ({line.partition(b":")[0].strip() for line in side} for side in (went, came))
    return any(_bears_on_learning(key.decode(errors="replace")[:100]) for key in old & new)


def settings_of(yaml: bytes) -> list[FlatStatement]:
    """Each `key: value` line, with the sections around it as its scope."""
    found = []
    sections: list[tuple[int, str]] = []
    for indent, key, value in _SETTING.findall(yaml.decode(errors="replace")):
        while sections and sections[-1][0] >= len(indent):
            sections.pop()
        if value := value.strip():
            found.append(FlatStatement(tuple(name for _, name in sections), (), f"{key}: {value}"))
        else:
            sections.append((len(indent), key))
    return found


def changed_defaults(
    old: Iterable[FlatStatement], new: Iterable[FlatStatement]
) -> Iterator[tuple[FlatStatement, FlatStatement]]:
    before, after = _declared(old), _declared(new)
    for place, (value, was) in before.items():
        if place in after and after[place][0] != value and _bears_on_learning(place[-1]):
            yield was, after[place][1]


def new_defaults_that_act(
    old: Iterable[FlatStatement], new: Iterable[FlatStatement]
) -> Iterator[FlatStatement]:
    """A new switch of the objective that is on, or a new term whose weight is not zero."""
    before = {place[-1] for place in _declared(old)}
    for (*_, key), (value, statement) in _declared(new).items():
        is_weight = _WEIGHT.search(key) and _POSITIVE.fullmatch(value)
        if key not in before and area_of_name(key) and (value == "true" or is_weight):
            yield statement


def _declared(
    statements: Iterable[FlatStatement],
) -> dict[tuple[str, ...], tuple[str, FlatStatement]]:
    found = {}
    for statement in statements:
        if declared := _declaration(statement):
            key, value = declared
            found[*statement.scope, key] = squashed(value).lower(), statement
    return found


def _declaration(statement: FlatStatement) -> tuple[str, str] | None:
    if flag := _FLAG.match(statement.text):
        default = _DEFAULT.search(flag[2])
        return flag[1], default[1] if default else "None"
    if field := _FIELD.match(statement.text):
        if not (statement.scope and statement.scope[-1][0].isupper()):
            return None
        default = _DEFAULT.search(field[2])
        return field[1], default[1] if default else field[2].partition("metadata=")[0]
    key, _, value = statement.text.partition(": ")
    # A value that refers to another key, or names a class, is no default of its own.
    is_plain = key.isidentifier() and value and "$" not in value and not key.startswith("_")
    return (key, value) if is_plain else None


def _bears_on_learning(key: str) -> bool:
    return bool(area_of_name(key) or is_algorithmic(key) or _OF_TRAINING.search(snake(key)))
