"""Parse YAML and TOML into trees."""

import json
import re
from collections import defaultdict, deque
from dataclasses import dataclass

import yaml

from uptake.configs.documents.tree import DocumentNode
from uptake.domain.errors import InputError, LimitError
from uptake.domain.storable import storable
from uptake.domain.toml import MAX_DEPTH, TOO_DEEP, load_toml

_TOML_KEY = r"""(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')"""
_TOML_PATH = rf"{_TOML_KEY}(?:[ \t]*+\.[ \t]*+{_TOML_KEY})*+"
_TOML_LINE = re.compile(
    rf"^[ \t]*+(?:\[\[?[ \t]*+({_TOML_PATH})[ \t]*+\]\]?[ \t]*+(?:#.*)?$|({_TOML_PATH})[ \t]*+=)"
    r"""|"{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3}|#.*""",
    re.MULTILINE,
)
# JSON writes an emoji as two escapes, which YAML refuses.
_SURROGATE_PAIR = re.compile(r"(?<!\\)\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}", re.I | re.A)
_MAX_MERGED = 200_000


@dataclass(slots=True)
class _Open:
    node: DocumentNode
    key: DocumentNode | None = None


def parse_yaml(text: str) -> list[DocumentNode]:
    """From parser events, so that no object is built and no alias is copied."""
    documents: list[DocumentNode] = []
    stack, anchors, merged = [_Open(DocumentNode(documents, 0))], dict[str, DocumentNode](), 0
    text = _SURROGATE_PAIR.sub(lambda pair: json.loads(f'"{pair[0].lower()}"'), text)
    try:
        for event in yaml.parse(text, yaml.CSafeLoader):
            line = event.start_mark.line + 1 if event.start_mark else 0
            if isinstance(event, yaml.ScalarEvent):
                node = DocumentNode(storable(event.value), line, bool(event.style))
            elif isinstance(event, yaml.AliasEvent):
                anchored = anchors.get(event.anchor or "", DocumentNode(f"*{event.anchor}", line))
                node = DocumentNode(anchored.content, line, anchored.is_quoted)
            elif isinstance(event, yaml.CollectionStartEvent):
                node = DocumentNode({} if isinstance(event, yaml.MappingStartEvent) else [], line)
            else:
                if isinstance(event, yaml.CollectionEndEvent):
                    merged += _merge_keys(stack.pop().node)
                    if merged > _MAX_MERGED:
                        raise LimitError(f"it merges more than {_MAX_MERGED:,} keys")
                continue
            if event.anchor and not isinstance(event, yaml.AliasEvent):
                anchors[event.anchor] = node
            _place(node, stack[-1])
            if isinstance(event, yaml.CollectionStartEvent):
                if len(stack) > MAX_DEPTH:
                    raise LimitError(TOO_DEEP)
                stack.append(_Open(node))
    except yaml.YAMLError as error:
        said = " ".join(str(error).split()).replace('in "<unicode string>",', "at")
        raise InputError(f"it is not valid YAML: {said}") from error
    return documents


def _place(node: DocumentNode, inside: _Open) -> None:
    if isinstance(inside.node.content, list):
        inside.node.content.append(node)
    elif inside.key is None:
        inside.key = node
    else:
        node.line, name, inside.key = inside.key.line, inside.key.text, None
        inside.node.fields[name] = node


def _merge_keys(node: DocumentNode) -> int:
    """`<<: *base` adds the keys that the mapping lacks. Gives how many it looked at."""
    merged = node.fields.pop("<<", None)
    sources = (merged.items or [merged]) if merged else []
    for source in sources:
        for name, inner in list(source.fields.items()):
            node.fields.setdefault(name, inner)
    return sum(len(source.fields) for source in sources)


def parse_toml(text: str) -> DocumentNode:
    document = load_toml(text)
    try:
        return _toml_node(document, (), 1, _toml_lines(text))
    except ValueError as error:
        # Python will not write out a number of thousands of digits.
        raise InputError(f"it is not valid TOML: {error}") from error


def _toml_lines(text: str) -> dict[tuple[str, ...], deque[int]]:
    """The lines of each key, which tomllib does not keep. A list of tables repeats its keys."""
    lines: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
    table: tuple[str, ...] = ()
    line, counted = 1, 0
    for found in _TOML_LINE.finditer(text):
        if written := found[1] or found[2]:
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            path = tuple(part.strip("\"'") for part in re.findall(_TOML_KEY, written))
            table = path if found[1] else table
            lines[table if found[1] else table + path].append(line)
    return lines


def _toml_node(
    value: object, path: tuple[str, ...], line: int, lines: dict[tuple[str, ...], deque[int]]
) -> DocumentNode:
    if len(path) > MAX_DEPTH:
        raise LimitError(TOO_DEEP)
    line = lines[path].popleft() if lines.get(path) else line
    if isinstance(value, dict):
        fields = {
            storable(name): _toml_node(inner, (*path, name), line, lines)
            for name, inner in value.items()
        }
        return DocumentNode(fields, line)
    if isinstance(value, list):
        return DocumentNode([_toml_node(item, path, line, lines) for item in value], line)
    text = str(value).lower() if isinstance(value, bool) else storable(str(value))
    return DocumentNode(text, line, isinstance(value, str))
