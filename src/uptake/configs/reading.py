"""Read a config that a user hands over, and say what could not be read."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from uptake.configs.documents.interpolation import resolve_references
from uptake.configs.documents.layers import ENDINGS, read_included, read_layers
from uptake.configs.documents.parsing import parse_toml, parse_yaml
from uptake.configs.documents.reading import read_yaml
from uptake.configs.documents.tree import flattened
from uptake.configs.files import Files
from uptake.configs.guessing import guess_syntax
from uptake.configs.python.reading import read_python
from uptake.configs.records import (
    MAX_KEY_CHARACTERS,
    FileOpener,
    Gap,
    GapKind,
    GivenSetting,
    IncludeKind,
    Notation,
    ProgramKind,
    Reading,
)
from uptake.configs.shell.arguments import CONFIG_FILE
from uptake.configs.shell.runs import read_shell
from uptake.configs.shell.text import ShellText
from uptake.domain.errors import InputError
from uptake.domain.schema import CONFIG_NAME
from uptake.domain.storable import storable
from uptake.domain.vocabulary import Syntax

MAX_SETTINGS = 5000
_FENCE = re.compile(r"^```\w*+[ \t]*+$", re.MULTILINE)
# What a chat or a word processor does to text.
_PLAIN = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "\xa0": " "})
_PROMPT = re.compile(r"^(?:\$ |!(?=\w))", re.MULTILINE)
_DOCKER_START = re.compile(r"^(?:CMD|ENTRYPOINT) ++(?:\[(.*)\] *+$)?", re.MULTILINE)
_CONFIG_FLAG = re.compile(r"--(?:custom[-_])?config(?:[-_](?:file|path))?|--cfg|--yaml[-_]config")
_NAME_FLAGS = (CONFIG_NAME, "--config_name", "-cn")
_FOLDER_FLAGS = ("--config-path", "--config_path", "--config-dir", "-cp", "-cd")


def read_config(
    text: str,
    file_name: str = "",
    syntax: Syntax | None = None,
    open_file: FileOpener | None = None,
) -> Reading:
    """Raises `InputError` for text that cannot be read, or that holds no setting and no program.

    Nothing is run, and without `open_file` no other file is opened.
    """
    # A form sends every text with such line ends, so only a file's count.
    broken_line = text[: text.find("\\\r\n") + 1].count("\n") + 1
    has_broken_line = bool(file_name) and "\\\r\n" in text
    text = _FENCE.sub("", re.sub(r"\r\n?", "\n", storable(text)))
    syntax, files = syntax or guess_syntax(text, file_name), Files(open_file)
    try:
        reading = _read(text, file_name, syntax, files)
        _complete(reading, files)
        for other in reading.other_runs:
            _complete(other, Files(open_file))
    except InputError as error:
        raise InputError(f"The input cannot be read as {syntax}: {error}") from error
    reading.syntax, reading.file = syntax, file_name
    if has_broken_line and syntax is Syntax.SHELL:
        reading.gaps.append(Gap(GapKind.LINE_ENDS, "CRLF", broken_line, file_name))
    if len({setting.key for setting in reading.settings}) + len(reading.programs) > MAX_SETTINGS:
        raise InputError(f"The input has over {MAX_SETTINGS:,} settings. Send a part of it.")
    runs = any(program.kind is not ProgramKind.FUNCTION for program in reading.programs)
    if not (runs or reading.settings):
        gap = "".join(f" Line {gap.line}: {gap.reason}" for gap in reading.gaps[:1])
        raise InputError(
            f"No setting was found in the input, read as {syntax}.{gap} "
            "Give a launch script, command line, YAML, TOML or Python config."
        )
    return reading


def _read(text: str, file: str, syntax: Syntax, files: Files) -> Reading:
    match syntax:
        case Syntax.SHELL:
            text = _DOCKER_START.sub(_as_a_command, _PROMPT.sub("", text.translate(_PLAIN)))
            return read_shell(ShellText.of_file(text, file), files)
        case Syntax.PYTHON:
            return read_python(text.translate(_PLAIN), file)
        case Syntax.YAML:
            return read_yaml(text.replace("\xa0", " "), file, files)
        case Syntax.TOML:
            settings = read_layers(parse_toml(text.replace("\xa0", " ")), file, files)
            return Reading(syntax, settings=settings)


def _as_a_command(start: re.Match[str]) -> str:
    return re.sub(r"""("(?:[^"\\]|\\.)*+")|,""", lambda part: part[1] or " ", start[1] or "")


def _complete(reading: Reading, files: Files) -> None:
    reading.settings = _without_replaced_sections(
        [
            part if part.value.isascii() else replace(part, value=part.value.strip("“”‘’"))
            for setting in _with_config_files(reading, files)
            for part in (setting, *_inline_table(setting))
            if len(part.key) <= MAX_KEY_CHARACTERS
        ]
    )
    resolve_references(reading)
    reading.includes = list(dict.fromkeys(files.includes))
    reading.gaps = list(dict.fromkeys(reading.gaps + files.gaps()))


def _with_config_files(reading: Reading, files: Files) -> list[GivenSetting]:
    """The settings of the files that flags name come first, as the command line overrules them."""
    flags = {setting.key: setting.value for setting in reading.settings}
    folder = next((flags[name] for name in _FOLDER_FLAGS if name in flags), None)
    scripts = [program.name for program in reading.programs if program.kind is ProgramKind.SCRIPT]
    folders = (reading.directory, *map(posixpath.dirname, scripts[:1]))
    before: list[GivenSetting] = []
    typed: list[GivenSetting] = []
    after: list[GivenSetting] = []
    for setting in reading.settings:
        key, name, kind, section = setting.key, setting.value, IncludeKind.CONFIG, ""
        if key in _NAME_FLAGS:
            kind, name = IncludeKind.CONFIG_NAME, name if name.endswith(ENDINGS) else f"{name}.yaml"
            name = posixpath.join(folder or "", name)
            setting = replace(setting, key=CONFIG_NAME) if key == "-cn" else setting
        elif name.startswith("@") and name.endswith(ENDINGS) and key.startswith("--"):
            name, section = name[1:].strip(), key[2:].replace("-", "_")
        elif key != CONFIG_FILE and not _names_a_config(setting):
            typed.append(setting)
            continue
        typed += [setting] * (key != CONFIG_FILE and not section)
        with files.including(kind, name, setting.line, setting.file, *folders) as opened:
            found = read_included(opened, files, section) if opened else []
        # slime's custom config is applied after its flags are parsed.
        (after if "custom" in key else before).extend(
            replace(inner, is_conditional=setting.is_conditional) for inner in found
        )
    return before + typed + after


def _names_a_config(setting: GivenSetting) -> bool:
    may_be_a_file = setting.value.endswith(ENDINGS) or not setting.is_known
    is_folder = setting.key in _FOLDER_FLAGS and not setting.value.endswith(ENDINGS)
    return bool(_CONFIG_FLAG.fullmatch(setting.key)) and may_be_a_file and not is_folder


def _inline_table(setting: GivenSetting) -> Iterator[GivenSetting]:
    """The keys of an override such as `+buffer={enable:true,len:4096}`."""
    if setting.notation is Notation.OVERRIDE and setting.value[:1] == "{" and setting.is_known:
        with suppress(InputError):
            spaced = re.sub(r"([{,]\s*+\w++):", r"\1: ", setting.value)
            for inner in flattened(parse_yaml(spaced)[0], prefix=setting.key):
                if inner.key != setting.key:
                    yield replace(setting, key=inner.key, value=inner.value, is_in_list=True)


def _without_replaced_sections(settings: list[GivenSetting]) -> list[GivenSetting]:
    """A later `null` empties a section, and a later key of a section takes the place of `null`."""
    emptied: set[str] = set()
    filled: set[str] = set()
    kept = []
    for setting in reversed(settings):
        sections = {setting.key[: dot.start()] for dot in re.finditer(r"\.", setting.key)}
        is_null = setting.value.lower() in ("null", "none", "~") or setting.prefix == "~"
        is_replaced = is_null and setting.key in filled and setting.notation is Notation.FIELD
        if emptied.isdisjoint(sections) and not is_replaced:
            kept.append(setting)
            if not setting.is_conditional and not setting.is_in_list:
                filled |= sections
                emptied |= {setting.key} if is_null else set()
    return kept[::-1]
