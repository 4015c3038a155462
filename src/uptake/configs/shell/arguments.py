"""A program's arguments as settings: argparse flags and Hydra overrides."""

import re
from dataclasses import replace

from uptake.configs.records import Gap, GapKind, GivenSetting, Notation
from uptake.configs.shell.text import ShellText

# Stands for the key of a config file that is named with no flag, or after `@`.
CONFIG_FILE = "@"
_FLAG = re.compile(r"(--[A-Za-z][\w.-]*|-c[npd]?)(?:=(.*))?", re.DOTALL | re.ASCII)
_OVERRIDE = re.compile(r"(\+{0,2}|~)([A-Za-z_][\w./@-]*)(?:=(.*))?", re.DOTALL | re.ASCII)
_SHORT_OPTION = re.compile(r"-[A-Za-z]+")
_CALLER_ARGUMENTS = re.compile(r"\$\{?[@*]")
_SWEEP_FUNCTION = re.compile(r"[a-z_]+\(")
_CONFIG_ENDINGS = (".yaml", ".yml", ".toml")
_LONG_DASHES = ("–", "—")
_MAX_VALUES = 200


def looks_like_a_setting(word: ShellText) -> bool:
    override = _OVERRIDE.fullmatch(word.chars)
    is_override = override and override[3] is not None and (override[1] or "." in override[2])
    return bool(is_override or (word.chars.startswith("--") and _FLAG.fullmatch(word.chars)))


def read_arguments(words: list[ShellText]) -> tuple[list[GivenSetting], list[Gap]]:
    settings: list[GivenSetting] = []
    gaps: list[Gap] = []
    values: list[ShellText] | None = None  # Those of the flag that is still open.
    skips = False
    for word in words:
        chars, (file, line) = word.chars, word.origin
        override = _OVERRIDE.fullmatch(chars)
        # `--tag a=b` gives a value, and `--resume a.b=1` an override.
        follows_flag = values is not None and line == settings[-1].line
        is_pair = not values or "=" in values[-1].chars
        is_value = follows_flag and is_pair and not looks_like_a_setting(word)
        if flag := _FLAG.fullmatch(chars):
            value = word[flag.start(2) :] if flag[2] is not None else word[:0]
            settings.append(_setting(flag[1], value, word, Notation.FLAG))
            values = [] if flag[2] is None else None
        elif override and (override[3] is not None or override[1] == "~") and not is_value:
            value = word[override.start(3) :] if override[3] is not None else word[:0]
            settings.append(_setting(override[2], value, word, Notation.OVERRIDE, override[1]))
            values = None
        elif _CALLER_ARGUMENTS.match(word.shown):
            gaps.append(Gap(GapKind.CALLER_ARGUMENTS, word.shown, line, file))
        elif _may_be_arguments(word) and (values != [] or "[@]" in word.shown or _is_apart(word)):
            gaps.append(Gap(GapKind.MORE_ARGUMENTS, word.shown, line, file))
        elif _SHORT_OPTION.fullmatch(chars) or chars == "--" or (chars == "@" and values != []):
            values = None
        elif values is not None and len(values) < _MAX_VALUES and chars[:1] not in _LONG_DASHES:
            if chars.strip():
                values.append(word)
                value = ShellText.joined(values, " ")
                settings[-1] = replace(settings[-1], value=value.shown, is_known=value.is_known)
        elif word.shown.endswith(_CONFIG_ENDINGS) and not skips:
            settings.append(_setting(CONFIG_FILE, word[chars[0] == "@" :], word, Notation.FLAG))
        elif word.is_known and chars.strip() and not skips and _is_out_of_place(chars, settings):
            gaps.append(Gap(GapKind.STRAY_WORD, chars, line, file))
        skips = bool(_SHORT_OPTION.fullmatch(chars))
    if any(word.chars in ("--multirun", "-m", "hydra.mode=MULTIRUN") for word in words):
        settings = [swept for setting in settings for swept in _swept(setting)]
    return settings, gaps


def _swept(setting: GivenSetting) -> list[GivenSetting]:
    """Hydra starts a run for each value of `a,b`, or of a function such as `range(3)`."""
    if setting.notation is not Notation.OVERRIDE or setting.is_text:
        return [setting]
    if _SWEEP_FUNCTION.match(setting.value):
        return [replace(setting, is_known=False)]
    values = setting.value.split(",")
    if len(values) == 1 or re.search(r"[\[{]", setting.value):
        return [setting]
    return [
        replace(setting, value=value, is_conditional=True, is_one_of_several=True)
        for value in values[:_MAX_VALUES]
    ]


def _is_out_of_place(word: str, settings: list[GivenSetting]) -> bool:
    follows_override = bool(settings) and settings[-1].notation is Notation.OVERRIDE
    return follows_override or word == "=" or word[0] in _LONG_DASHES


def _may_be_arguments(word: ShellText) -> bool:
    """Whether it starts with what we do not know, and is no path."""
    is_path = "/" in word.shown.partition("=")[0] or word.shown.endswith(_CONFIG_ENDINGS)
    return not word[:1].is_known and not is_path


def _is_apart(word: ShellText) -> bool:
    return bool(re.search(r"(?:ARGS|OPTS|FLAGS|OPTIONS|OVERRIDES)\}?$", word.shown, re.IGNORECASE))


def _setting(
    key: str, value: ShellText, word: ShellText, notation: Notation, prefix: str = ""
) -> GivenSetting:
    shown = value.shown
    # Hydra has quotes of its own, inside the shell's.
    is_text = notation is Notation.OVERRIDE and len(shown) > 1 and shown[0] == shown[-1] in "'\""
    return GivenSetting(
        key,
        shown[1:-1] if is_text else shown,
        word.origin.line,
        word.origin.file,
        notation,
        prefix,
        is_known=value.is_known,
        is_text=is_text,
    )
