"""Write settings down in an entry point's own syntax, as one block to paste."""

import json
import re
import shlex
from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Any

import yaml

from uptake.catalog.profiles.format import ProfiledKey, Style
from uptake.catalog.profiles.values import NULL, KeyValue, WrittenValue
from uptake.domain.vocabulary import Syntax
from uptake.objective.rulebook import EntryRules

_SYNTAXES = {"python": Syntax.PYTHON, "yaml": Syntax.YAML, "toml": Syntax.TOML}
_SLOT = re.compile(r"( ?)(?<!\$)\{(\w+)\}")
_PLAIN_IN_HYDRA = re.compile(r"[\w./$:{}+-]+")


@dataclass(frozen=True, slots=True)
class BlockLine:
    key: str
    value: str
    text: str
    is_required: bool = True


@dataclass(frozen=True, slots=True)
class Block:
    entry: str
    syntax: Syntax
    lines: tuple[BlockLine, ...]
    text: str


def write_block(
    rules: EntryRules,
    draft: Mapping[str, WrittenValue],
    suggested: Container[str] = (),
    is_whole_config: bool = False,
) -> Block:
    """A whole config also has the keys that the loader demands of every run."""
    entry, style = rules.entry, rules.entry.style
    settings = [(rules.keys[name], value, name not in suggested) for name, value in draft.items()]
    if is_whole_config:
        # With the dot, a section counts as typed once a key within it is.
        typed = [f"{key.key}." for key, _, _ in settings]
        settings += [
            (ProfiledKey(key=name), value, True)
            for name, value in entry.mandatory.items()
            if not any(path.startswith(f"{name}.") for path in typed)
        ]
    lines: list[BlockLine] = []
    slots: dict[str, list[str]] = {}
    for key, value, is_required in settings:
        if text := _text(key, value, style, draft):
            lines.append(BlockLine(key.key, shown_value(key, value), text, is_required))
            slots.setdefault(key.slot, []).append(text)
    data = {key.key: _data(key, value) for key, value, _ in settings if key.text != ""}

    def fill(slot: re.Match[str]) -> str:
        texts = slots.get(slot[2], [])
        if style in ("yaml", "toml"):
            return (_yaml if style == "yaml" else _toml)(data, entry.lists)
        if style != "python":
            return "".join(f" \\\n  {text}" for text in texts)
        if slot[2] != "settings":
            return "".join(f", {text}" for text in texts)
        is_short = len(", ".join(texts)) <= 60
        return ", ".join(texts) if is_short else "".join(f"\n    {t}," for t in texts) + "\n"

    preamble = dict.fromkeys(key.preamble for key, _, _ in settings if key.preamble)
    text = "\n".join((*preamble, _SLOT.sub(fill, entry.template).strip()))
    return Block(entry.entry, _SYNTAXES.get(style, Syntax.SHELL), tuple(lines), text)


def as_written(value: KeyValue) -> WrittenValue:
    if isinstance(value, tuple):
        return tuple(item for item in value if item is not None)
    return NULL if value is None else value


def setting_text(key: ProfiledKey, value: KeyValue) -> str:
    """For a value that nobody typed, such as a default, in no framework's syntax."""
    return f"{key.key}={shown_value(key, as_written(value))}"


def _data(key: ProfiledKey, value: WrittenValue) -> Any:
    if not isinstance(value, tuple):
        return None if value == NULL else value
    if key.separator in (None, " "):
        return list(value)
    # With their points, since Hydra and YAML read 2_5 as 25.
    return key.separator.join(item if isinstance(item, str) else str(float(item)) for item in value)


def shown_value(key: ProfiledKey, value: WrittenValue) -> str:
    data = _data(key, value)
    if isinstance(data, list):
        return " ".join(map(str, data))
    return data if isinstance(data, str) else json.dumps(data)


def _text(
    key: ProfiledKey, value: WrittenValue, style: Style, draft: Mapping[str, WrittenValue]
) -> str:
    data, shown = _data(key, value), shown_value(key, value)
    if key.text is not None:
        known = {**draft, "value": shown}
        return _SLOT.sub(lambda slot: f"{slot[1]}{known.get(slot[2], '...')}", key.text)
    if style == "python":
        return f"{key.key}={json.dumps(data) if isinstance(data, str) else repr(data)}"
    if style == "yaml":
        return f"{key.key}: {shown}"
    if style == "toml":
        return f"{key.key} = {_toml_value(data)}"
    if style == "hydra":
        if isinstance(data, list):
            shown = f"[{shown.replace(' ', ',')}]"
        elif not _PLAIN_IN_HYDRA.fullmatch(shown):
            shown = json.dumps(shown)
        return f"{'+' * key.plus}{key.key}={shlex.quote(shown)}"
    if isinstance(data, bool) and style == "flags":
        return key.key * data
    words = map(str, data) if isinstance(data, list) else ["None" if data is None else shown]
    return f"{key.key} {shlex.join(words)}"


def _yaml(data: Mapping[str, Any], lists: tuple[str, ...]) -> str:
    nested: dict[str, Any] = {}
    for key, value in data.items():
        *sections, leaf = key.split(".")
        table = nested
        for depth, section in enumerate(sections, 1):
            is_list = ".".join(sections[:depth]) in lists
            table[section] = table.get(section) or ([{}] if is_list else {})
            table = table[section][0] if is_list else table[section]
        table[leaf] = value
    return yaml.safe_dump(nested, sort_keys=False).strip() if nested else ""


def _toml(data: Mapping[str, Any], lists: tuple[str, ...]) -> str:
    tables = {
        name: [f"[[{name}]]"] for name in lists if any(key.startswith(f"{name}.") for key in data)
    }
    for key, value in data.items():
        table, _, leaf = key.rpartition(".")
        lines = tables.setdefault(table, [f"[{table}]"] if table else [])
        lines.append(f"{leaf} = {_toml_value(value)}")
    return "\n\n".join("\n".join(tables[table]) for table in sorted(tables))


def _toml_value(data: Any) -> str:
    """TOML has no null, so loaders take the word. A table is given as its own text."""
    is_table = isinstance(data, str) and data.startswith(("{", "[{"))
    return data if is_table else json.dumps("None" if data is None else data)
