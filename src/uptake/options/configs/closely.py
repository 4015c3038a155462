"""Read a config that a user hands over, and say what could not be read."""

import re
from collections.abc import Iterator

from uptake.domain.vocabulary import Syntax
from uptake.options.configs import parse_config
from uptake.options.configs.close_python import read_python
from uptake.options.configs.close_shell import read_shell
from uptake.options.configs.entries import Entry, Gap, Reading

_ENDINGS = {"sh": Syntax.SHELL, "bash": Syntax.SHELL, "slurm": Syntax.SHELL, "py": Syntax.PYTHON}
_ENDINGS |= {"yaml": Syntax.YAML, "yml": Syntax.YAML, "json": Syntax.YAML, "toml": Syntax.TOML}
# How a line of each syntax begins. The syntax with the most lines wins.
_LINES = {
    Syntax.SHELL: r"[+\"']{0,3}[\w.]++=\S*+(?<!,)(?:\s|$)|--\w|(?:export|set|source|cd) "
    r"|(?:python[\d.]*|ray|torchrun|accelerate|deepspeed|uv|bash|swift|trl) [^=]",
    Syntax.YAML: r"[{\"-]{0,2} ?[\w.-]++\"?:(?:\s|$)",
    Syntax.TOML: r"\[{1,2}[\w.\"-]++\]|[\w.-]++ ++= ",
}
_LINE_OF = {syntax: re.compile(rf"^[ \t]*+(?:{line})", re.M) for syntax, line in _LINES.items()}
_SHEBANG = re.compile(r"\s*+#!.*\b(?:ba|z)?sh\b")
_PYTHON = re.compile(r"^(?:from [\w.]++ )?import \w|^[^#\n]*?(?:Config|Trainer)\(", re.MULTILINE)
_FENCE = re.compile(r"^```\w*+[ \t]*+$", re.MULTILINE)
# What a chat or a word processor does to text.
_PLAIN = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "\xa0": " ", "\0": None})
_REFERENCE = re.compile(r"\\?\$\{([\w.]+)\}")
_OTHER_FILE = re.compile(r"(?:--)?(?:config(?:[-_](?:name|file))?|defaults|toml_files|cn)|.*<<")
_SECTION = re.compile(r"[^:]++:\s*+(?:#.*)?")
_KEY_AND_VALUE = re.compile(r"[A-Za-z_][\w.]*+:[^\s/]")
_MAX_REFERENCES = 5
_SCRIPT_KEYS = {"run", "command", "cmd", "entrypoint", "script"}
_MAX_SCRIPTS = 3


def guess_syntax(text: str, name: str = "") -> Syntax:
    """By the ending of the file's name, else by the look of its lines."""
    if syntax := _ENDINGS.get(name.rpartition(".")[2].lower()):
        return syntax
    if _SHEBANG.match(text):
        return Syntax.SHELL
    if _PYTHON.search(text):
        return Syntax.PYTHON
    return max(_LINE_OF, key=lambda each: len(_LINE_OF[each].findall(text)))


def read_closely(text: str, syntax: Syntax) -> Reading:
    """Raises `InputError` as `parse_config` does."""
    text = _FENCE.sub("", re.sub(r"\r\n?", "\n", text))
    if syntax is Syntax.SHELL:
        reading = read_shell(re.sub(r"\\[ \t]++\n", "\\\\\n", text.translate(_PLAIN)))
    elif syntax is Syntax.PYTHON:
        reading = read_python(text.translate(_PLAIN))
    else:
        reading = Reading(parse_config(text.replace("\xa0", " "), syntax).entries)
        if syntax is Syntax.YAML:
            reading.gaps += _keys_without_a_space(text, reading.entries)
        _add_scripts(reading)
    values = {entry.key: entry.value for entry in reading.entries}
    reading.entries = [_settled(entry, values, reading) for entry in reading.entries]
    return reading


def _keys_without_a_space(text: str, entries: list[Entry]) -> Iterator[Gap]:
    """Alone in its section, `key:value` is valid YAML: it is the section's text."""
    lines = text.split("\n")
    for key, value, line in entries:
        opens_section = 0 < line <= len(lines) and _SECTION.fullmatch(lines[line - 1])
        if opens_section and _KEY_AND_VALUE.match(value):
            reason = "YAML reads this as text. A key needs a space after its colon."
            yield Gap(line, f"{key}: {value[:200]}", reason)


def _add_scripts(reading: Reading) -> None:
    """A job file for a cluster holds its launch script as a value."""
    scripts = [each for each in reading.entries if each.key.rpartition(".")[2] in _SCRIPT_KEYS]
    for script in scripts[:_MAX_SCRIPTS]:
        inner = read_shell("\n" * script.line * ("\n" in script.value) + script.value)
        is_placed = script.line and "\n" in script.value
        for entry in inner.entries:
            reading.entries.append(entry if is_placed else entry._replace(line=script.line))
            if entry in inner.conditional:
                reading.conditional.add(reading.entries[-1])
        reading.programs += inner.programs
        reading.gaps += inner.gaps
    read = set(scripts[:_MAX_SCRIPTS])
    reading.entries = [
        each._replace(value="…") if each in read and " " in each.value else each
        for each in reading.entries
    ]


def _settled(entry: Entry, values: dict[str, str], reading: Reading) -> Entry:
    """Follows references to other keys, such as `${algorithm.clip}`, and notes what is left."""
    value = entry.value
    for _ in range(_MAX_REFERENCES):
        if reference := _REFERENCE.fullmatch(value):
            value = values.get(reference[1], value)
    settled = entry._replace(value=value.strip("“”‘’"))
    if entry in reading.conditional:
        reading.conditional.add(settled)
    if _OTHER_FILE.fullmatch(entry.key) or entry.key.startswith("defaults."):
        reason = "The settings that this brings in were not read."
        reading.gaps.append(Gap(entry.line, f"{entry.key} {value[:200]}", reason))
    elif entry in reading.unknown or "$" in value or "`" in value or value[:1] == "*":
        reading.unknown.add(settled)
    return settled
