"""Tell which files are nested too deeply to read, or are past another limit of their parser."""

import ast
import re
import warnings
from itertools import accumulate

from uptake.configs.scanning import parse_config, syntax_of
from uptake.domain.code import Option, OptionKind
from uptake.domain.errors import InputError, LimitError
from uptake.domain.toml import TOO_DEEP

# Python's own limits, so no file that it could run is skipped.
MAX_BRACKETS, MAX_INDENTS = 200, 100
_SOURCE_TOO_DEEP = f"it is nested more than {MAX_BRACKETS} brackets or {MAX_INDENTS} blocks deep"
_AS_STEPS = bytes.maketrans(b"([{)]}", b"\x01\x01\x01\xff\xff\xff")
_INDENT = re.compile(rb"\n *+")
_NO_BRACKET = bytes(set(range(256)) - set(b"([{)]}"))


def source_too_deep(source: bytes) -> str | None:
    """Why a piece of Python cannot be read, if nesting is the cause."""
    if len(source) > MAX_BRACKETS and _may_be_deep(source) and _python_refuses(source):
        return _SOURCE_TOO_DEEP
    return None


def config_past_limit(path: str, content: bytes) -> str | None:
    """Why a config cannot be read, if a limit is the cause."""
    try:
        parse_config(content.decode(errors="replace"), syntax_of(path))
    except InputError as error:
        return str(error) if isinstance(error, LimitError) else None
    return None


def is_note_of_nesting(option: Option) -> bool:
    return option.kind is OptionKind.SKIPPED and option.value in (_SOURCE_TOO_DEEP, TOO_DEEP)


def _may_be_deep(source: bytes) -> bool:
    """Quick, as it sees every changed piece of every file. Brackets in strings can mislead it."""
    steps = source.translate(_AS_STEPS, _NO_BRACKET).replace(b"\x01\xff", b"")
    depth = max(accumulate(memoryview(steps).cast("b")), default=0)
    if depth >= MAX_BRACKETS or b"\t" * MAX_INDENTS in source:
        return True
    return b" " * MAX_INDENTS in source and len(set(_INDENT.findall(source))) >= MAX_INDENTS


def _python_refuses(source: bytes) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(b"if True:\n" + source if source.startswith(b" ") else source)
    except (RecursionError, MemoryError):
        return True
    except (SyntaxError, ValueError) as error:
        return "too many" in str(error)
    return False
