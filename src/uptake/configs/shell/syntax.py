"""Parse a script with tree-sitter's grammar of bash."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import tree_sitter_bash
from tree_sitter import Language, Node

from uptake.configs.parse_trees import faulty_nodes, parse_tree, refuse_too_many_words
from uptake.configs.records import Gap, GapKind
from uptake.configs.shell.quoting import end_of
from uptake.configs.shell.text import ShellText

_BASH = Language(tree_sitter_bash.language())
_NOT_ASCII = re.compile(r"[^\t\n -~]")
_PLACEHOLDER = re.compile(r"<(?<=[= /]<)[A-Za-z][\w/ -]{0,60}\w>")
_EXPANSION = re.compile(r"\$(?<!\\\$)(?:\{(?!\w++\})|\(\()")
_ARITHMETIC = re.compile(r"(?:for|if|while) *+\(\((.{1,200}?)\)\)(?!\))")
_BACKTICKS = re.compile(r"""`(?:#[^`\n]*+|[^`\n'"#\\]++)`""")
_LAST_BACKSLASH = re.compile(r"\\(?<!\\\\)(?=\n[ \t]*+(?:\n|\Z)|\Z)")
_ESCAPED_SPACE = re.compile(r"\\(?<!\\\\)[ \t]")
_LEADING_BACKSLASH = re.compile(r"\n(?<!\\\n)([ \t]*+\\\n)")
_BACKGROUND = re.compile(r"(<<-? ?['\"]?\w.{0,200} )&$", re.MULTILINE)
_OPENERS = ('"', "'", "`", "(", "$(", "${", "{", "[", "[[", "if", "case", "for", "while", "do")
_MAX_EXPANSION = 2000


@dataclass(frozen=True, slots=True)
class ParsedScript:
    text: ShellText
    root: Node

    @classmethod
    def parse(cls, text: ShellText) -> "ParsedScript":
        refuse_too_many_words(text.chars)
        # A blank to fill in, such as <your path>, would be read as two redirections.
        chars = _PLACEHOLDER.sub(lambda found: ShellText(found[0], []).hidden().chars, text.chars)
        return cls(ShellText(chars, text.origins), parse_tree(_BASH, _simplified(chars)))

    def source(self, node: Node) -> ShellText:
        return self.text[node.start_byte : node.end_byte]

    def words(self, nodes: Iterable[Node]) -> list[ShellText]:
        """The grammar cuts some words in two that bash does not."""
        spans: list[tuple[int, int]] = []
        for node in nodes:
            start, end = node.start_byte, node.end_byte
            if spans and self.text.chars[spans[-1][1] : start] in ("", "\\\n"):
                start = spans.pop()[0]
            spans.append((start, end))
        return [self.text[start:end] for start, end in spans]

    def faults(self) -> Iterator[Gap]:
        """The grammar stumbles over a few valid scripts, but not so as to leave anything open."""
        last = len(self.text.chars.rstrip()) - 1
        for node in faulty_nodes(self.root):
            culprit = node.parent if node.is_missing and node.parent else _culprit(node)
            rest = self.text[(start := min(culprit.start_byte, last)) : start + 80]
            is_open = node.is_missing or culprit.type in _OPENERS or rest.chars[:1] in _OPENERS
            kind = GapKind.SYNTAX if is_open else GapKind.NOT_PARSED
            yield Gap(
                kind, rest.shown.partition("\n")[0].strip(), rest.origin.line, rest.origin.file
            )


def _culprit(node: Node) -> Node:
    """An error can span whole statements that are sound; a bare token among them is not."""
    return next((child for child in node.children if not child.is_named), node)


def _simplified(chars: str) -> bytes:
    """One byte for each character, without what the grammar misreads in valid scripts.

    Words are expanded from the real text, so the grammar only has to find their ends.
    """
    chars = _NOT_ASCII.sub("_", chars)
    chars = _LAST_BACKSLASH.sub(" ", _ESCAPED_SPACE.sub("__", chars))
    chars = _BACKTICKS.sub(lambda found: "$".ljust(len(found[0]), "v"), chars)
    chars = _BACKGROUND.sub(r"\1 ", chars)
    chars = _LEADING_BACKSLASH.sub(lambda found: "\n" + " " * len(found[1]), chars)
    simple, position = bytearray(f"{chars}\n", "ascii"), 0
    for header in _ARITHMETIC.finditer(chars):
        simple[header.start(1) : header.end(1)] = re.sub("[^;]", "v", header[1]).encode()
    while found := _EXPANSION.search(chars, position):
        start = found.start()
        end = end_of(chars, start, start + _MAX_EXPANSION)
        if end and (found[0] == "$((" or "\n" not in chars[start:end]):
            simple[start + 1 : end] = b"v" * (end - start - 1)
        position = end or start + _MAX_EXPANSION
    return bytes(simple)
