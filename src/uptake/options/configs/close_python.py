"""A user's Python script or snippet. It is only split into tokens, so an excerpt will do."""

import re
from dataclasses import dataclass, field

from uptake.domain.errors import LimitError
from uptake.domain.toml import MAX_DEPTH, TOO_DEEP
from uptake.options.configs.entries import Entry, Gap, Reading
from uptake.options.configs.shell import MAX_VALUE_CHARACTERS, parse_shell

_TOKEN = re.compile(
    r"""\#[^\n]*|\"{3}.*?(?:\"{3}|\Z)|'{3}.*?(?:'{3}|\Z)
    |"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?
    |-?[\d.]++(?:[eE][-+]?\d+)?(?!\w)|[\w.]++|[=!<>]=|\*\*|[\n\S]""",
    re.VERBOSE | re.DOTALL,
)
_LITERAL = re.compile(r"""["'].*|[-\d.e+_]*\d\.?|True|False|None|[][(),]""", re.DOTALL)
_CONFIG_ENDINGS = ("Config", "Arguments", "Args")
_A_CONFIG = re.compile(r"(?:\w*_)?(?:args|config|cfg)\.([\w.]+)")
_MAX_TOKENS_OF_A_VALUE = 100


@dataclass
class _Brackets:
    """`tokens` are those of the argument or statement being read, which began on `line`."""

    called: str
    line: int = 1
    tokens: list[str] = field(default_factory=list)


def read_python(text: str) -> Reading:
    reading, constants = Reading(), dict[str, str]()
    stack, line, previous = [_Brackets("")], 1, ""
    for token in _TOKEN.findall(text + "\n"):
        inside = stack[-1]
        if len(stack) == 1 and token in "\n;":
            _statement(inside, constants, reading)
        elif token in ",)]}" and len(stack) > 1:
            _argument(inside, constants, reading)
            if token != ",":
                stack.pop()
            _keep(stack[:-1] if token == "," else stack, token, line)
        elif token[0] not in "#\n":
            _keep(stack, token, line)
            if token in "([{":
                stack.append(_Brackets(previous.rpartition(".")[2] if token == "(" else "", line))
                _note_call(stack, reading)
            elif token[0] in "\"'" and token.lstrip("\"' \n").startswith("--"):
                _flags(token.strip("\"'"), line, reading)
        line += token.count("\n")
        previous = token
    for unclosed in stack[1:2]:
        reading.gaps.append(Gap(unclosed.line, unclosed.called, "A bracket is never closed."))
        _argument(stack[-1], constants, reading)
    return reading


def _keep(stack: list[_Brackets], token: str, line: int) -> None:
    # Brackets further out than this hold no plain value, whatever they lack.
    for each in stack[-3:]:
        if not each.tokens:
            each.line = line
        if len(each.tokens) < _MAX_TOKENS_OF_A_VALUE:
            each.tokens.append(token)


def _note_call(stack: list[_Brackets], reading: Reading) -> None:
    if len(stack) > MAX_DEPTH:
        raise LimitError(TOO_DEEP)
    name = stack[-1].called
    if name.isidentifier():
        is_class = name.endswith(("Trainer", *_CONFIG_ENDINGS))
        reading.programs.append(Entry("trainer" if is_class else "function", name, stack[-1].line))


def _statement(inside: _Brackets, constants: dict[str, str], reading: Reading) -> None:
    tokens, inside.tokens = inside.tokens, []
    if tokens[1:2] != ["="]:
        return
    value = _value(tokens[2:], constants)
    if attribute := _A_CONFIG.fullmatch(tokens[0]):
        _add(Entry(attribute[1], "".join(tokens[2:]), inside.line), value, reading)
    else:
        # Which of two assignments counts would take running the script.
        is_plain = value is not None and constants.get(tokens[0], value) == value
        constants[tokens[0]] = value if value and is_plain else ""


def _argument(inside: _Brackets, constants: dict[str, str], reading: Reading) -> None:
    tokens, inside.tokens = inside.tokens, []
    if not inside.called.endswith(_CONFIG_ENDINGS):
        return
    if tokens[:1] == ["**"]:
        reason = "It may add settings that the script does not show."
        reading.gaps.append(Gap(inside.line, "".join(tokens), reason))
    elif tokens[1:2] == ["="]:
        entry = Entry(tokens[0], "".join(tokens[2:]), inside.line)
        _add(entry, _value(tokens[2:], constants), reading)


def _add(entry: Entry, value: str | None, reading: Reading) -> None:
    reading.entries.append(entry if value is None else entry._replace(value=value))
    if value is None:
        reading.unknown.add(entry)


def _value(tokens: list[str], constants: dict[str, str]) -> str | None:
    parts = [
        token.strip("\"'") if _LITERAL.fullmatch(token) else constants.get(token) or None
        for token in tokens
    ]
    if None in parts or not parts:
        return None
    return "".join(filter(None, parts))[:MAX_VALUE_CHARACTERS]


def _flags(text: str, line: int, reading: Reading) -> None:
    """Some launchers build a command line from strings."""
    for key, value, offset in parse_shell(text).entries:
        entry = Entry(key, value, line + offset - 1)
        _add(entry, None if "{" in value else value, reading)
