"""OmegaConf's references to other keys, such as `${algorithm.clip}`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from uptake.configs.records import GivenSetting, Notation, Reading

_REFERENCE = re.compile(r"\$\{(?:oc\.(env|select):)?(\.*+[\w.-]++)(?:,\s*+([^${}]*+))?\}")
_MAX_ROUNDS = 8
_MAX_CHARACTERS = 4000
_MAX_COPIED = 20_000


def resolve_references(reading: Reading) -> None:
    """What stays unresolved, such as a key of the framework's defaults, is marked unknown."""
    for _ in range(_MAX_ROUNDS):
        pending = [setting for setting in reading.settings if _refers(setting)]
        if not pending:
            return
        values, sections = reading.effective(), defaultdict[str, list[GivenSetting]](list)
        for setting in values.values():
            for dot in re.finditer(r"\.", setting.key):
                sections[setting.key[: dot.start()]].append(setting)
        for setting in pending:
            targets = (_target(setting, found) for found in _REFERENCE.finditer(setting.value))
            reading.referenced.update(targets)
        resolved: list[GivenSetting] = []
        for setting in reading.settings:
            is_due = _refers(setting) and len(resolved) < _MAX_COPIED
            resolved += _resolved(setting, values, sections) if is_due else [setting]
        if resolved == reading.settings:
            break
        reading.settings = resolved
    reading.settings = [
        replace(setting, is_known=False) if _refers(setting) else setting
        for setting in reading.settings
    ]


def _refers(setting: GivenSetting) -> bool:
    return "${" in setting.value and setting.is_known and setting.notation is not Notation.FLAG


def _target(setting: GivenSetting, reference: re.Match[str]) -> str:
    name = reference[2].lstrip(".")
    levels = len(reference[2]) - len(name)
    return ".".join([*setting.key.split(".")[:-levels], name]) if levels else name


def _resolved(
    setting: GivenSetting, values: dict[str, GivenSetting], sections: dict[str, list[GivenSetting]]
) -> Iterator[GivenSetting]:
    def filled(reference: re.Match[str]) -> str:
        other = None if reference[1] == "env" else values.get(_target(setting, reference))
        if other:
            is_plain = other.is_known and not _refers(other) and len(other.value) < _MAX_CHARACTERS
            return other.value if is_plain else reference[0]
        return reference[3].strip("'\"") if reference[1] == "env" and reference[3] else reference[0]

    whole = _REFERENCE.fullmatch(setting.value)
    target = _target(setting, whole) if whole else ""
    if target in sections and not f"{setting.key}.".startswith(f"{target}."):
        for inner in sections[target]:
            key = setting.key + inner.key.removeprefix(target)
            yield replace(inner, key=key, line=setting.line, file=setting.file)
    else:
        source = values.get(target)
        yield replace(
            setting,
            value=_REFERENCE.sub(filled, setting.value)[:_MAX_CHARACTERS],
            is_text=source.is_text if source else setting.is_text and not whole,
            is_conditional=setting.is_conditional or bool(source and source.is_conditional),
        )
