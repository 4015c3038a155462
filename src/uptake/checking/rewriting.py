"""The user's own text with each key respelt for another release, where that is safe."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from uptake.configs.reading import read_config
from uptake.configs.records import GivenSetting, Notation, Reading
from uptake.domain.errors import InputError
from uptake.domain.problems import Problem, ProblemCode, Severity

_MOVES = (ProblemCode.RENAMED, ProblemCode.IGNORED)


def respelt(text: str, reading: Reading, problems: Iterable[Problem]) -> str | None:
    """None if nothing can be changed. Removed keys, guesses and values are left alone."""
    lines = text.split("\n")
    settings = {(setting.key, setting.line, setting.file): setting for setting in reading.settings}
    taken = {setting.key for setting in reading.settings}
    new_keys: dict[str, str] = {}
    for problem in problems:
        setting = settings.get((problem.key, problem.line or 0, problem.file))
        if not setting or not problem.use or setting.file != reading.file:
            continue
        new_key = problem.use.lstrip("+")
        is_move = problem.code in _MOVES and new_key not in taken
        if (is_move or new_key == setting.key) and setting.line <= len(lines):
            line = _respelt_line(lines[setting.line - 1], setting, problem.use)
            if line != lines[setting.line - 1]:
                lines[setting.line - 1], new_keys[setting.key] = line, new_key
    changed = "\n".join(lines)
    return changed if new_keys and _differs_only_by(new_keys, text, changed, reading) else None


def as_it_would_start(reading: Reading, problems: Iterable[Problem]) -> Reading:
    """With the new name for each renamed key that is refused. The same one if there is none."""
    new_keys = {
        problem.key: problem.use.lstrip("+")
        for problem in problems
        if problem.code is ProblemCode.RENAMED and problem.severity is Severity.ERROR
        if problem.use
    }
    if not any(setting.key in new_keys for setting in reading.settings):
        return reading
    settings = [
        replace(setting, key=new_keys.get(setting.key, setting.key)) for setting in reading.settings
    ]
    return replace(reading, settings=settings)


def _respelt_line(line: str, setting: GivenSetting, use: str) -> str:
    old = setting.prefix + setting.key
    if setting.notation is Notation.FIELD:
        # A key that moves to another section cannot be respelt where it stands.
        (section, _, old), (new_section, _, use) = old.rpartition("."), use.rpartition(".")
        if section != new_section:
            return line
    start = r"(?<![\w+-])" if setting.is_assigned else r"(?<![\w.+-])"
    return re.sub(rf"{start}{re.escape(old)}(?![\w.-])", lambda _: use, line, count=1)


def _differs_only_by(new_keys: dict[str, str], text: str, changed: str, reading: Reading) -> bool:
    try:
        before, after = (
            read_config(version, reading.file, reading.syntax) for version in (text, changed)
        )
    except InputError:
        return False

    def held(config: Reading) -> Counter[tuple[str, str]]:
        return Counter(
            (new_keys.get(setting.key, setting.key), setting.value) for setting in config.settings
        )

    return held(before) == held(after)
