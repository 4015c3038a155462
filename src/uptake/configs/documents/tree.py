"""A YAML or TOML document as a tree with line numbers, and as flat settings."""

from collections.abc import Iterator
from dataclasses import dataclass

from uptake.configs.records import MAX_KEY_CHARACTERS, GivenSetting
from uptake.domain.errors import LimitError
from uptake.domain.toml import MAX_DEPTH, TOO_DEEP

MAX_NODES = 200_000


@dataclass(slots=True)
class DocumentNode:
    """`line` is that of its key. An alias shares the content of its anchor."""

    content: "str | list[DocumentNode] | dict[str, DocumentNode]"
    line: int
    is_quoted: bool = False

    @property
    def text(self) -> str:
        return self.content if isinstance(self.content, str) else ""

    @property
    def items(self) -> "list[DocumentNode]":
        return self.content if isinstance(self.content, list) else []

    @property
    def fields(self) -> "dict[str, DocumentNode]":
        return self.content if isinstance(self.content, dict) else {}


def walk(root: DocumentNode, prefix: str = "") -> Iterator[tuple[str, DocumentNode, bool]]:
    """Each node in order, with its whole key and whether it lies in a list."""
    pending, count = [(prefix, root, False, 0)], 0
    while pending:
        key, node, is_in_list, depth = pending.pop()
        count += 1 + len(node.items)
        if depth > MAX_DEPTH:
            raise LimitError(TOO_DEEP)
        if len(key) > MAX_KEY_CHARACTERS:
            raise LimitError(f"it has a key of more than {MAX_KEY_CHARACTERS} characters")
        if count > MAX_NODES:
            raise LimitError(f"it has more than {MAX_NODES:,} values")
        yield key, node, is_in_list
        if isinstance(node.content, dict):
            pending += [
                (f"{key}.{name}" if key else name, inner, is_in_list, depth + 1)
                for name, inner in reversed(node.content.items())
            ]
        elif isinstance(node.content, list):
            nested = (item for item in reversed(node.content) if not isinstance(item.content, str))
            pending += [(key, item, True, depth + 1) for item in nested]


def flattened(root: DocumentNode, file: str = "", prefix: str = "") -> list[GivenSetting]:
    return [
        GivenSetting(key, value, node.line, file, is_text=node.is_quoted, is_in_list=is_in_list)
        for key, node, is_in_list in walk(root, prefix)
        if key and (value := _value(node)) is not None
    ]


def _value(node: DocumentNode) -> str | None:
    if isinstance(node.content, str):
        return node.content or ("" if node.is_quoted else "null")
    if isinstance(node.content, dict):
        return None if node.content else "{}"
    plain = [item.content for item in node.content if isinstance(item.content, str)]
    return f"[{','.join(plain)}]" if plain or not node.content else None
