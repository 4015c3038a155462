"""Command lines that a Python launcher builds from strings."""

import posixpath
import re
import shlex
from collections.abc import Iterator

from tree_sitter import Node

from uptake.configs.files import Files
from uptake.configs.python.values import Constants, source_of, values_of
from uptake.configs.records import GivenSetting, Reading
from uptake.configs.shell.runs import read_shell
from uptake.configs.shell.text import ShellText

_COMMAND_LINE = re.compile(r"\s*+(?:--[a-z][\w.-]*+(?:[ =]|$)|python[\d.]* |\+?\w++\.[\w.]++=\S)")


def command_line_in(node: Node, reading: Reading, constants: Constants) -> list[GivenSetting]:
    """The settings of a string or a list of strings. Its program is added to `reading`."""
    if node.type == "list":
        words = [
            ShellText.joined(_parts(item, reading.file, constants)) for item in node.named_children
        ]
        if not any(_COMMAND_LINE.match(word.chars) for word in words):
            return []
        code = ShellText.joined((word.saying(shlex.quote(word.chars)) for word in words), " ")
    elif node.type in ("string", "concatenated_string"):
        code = ShellText.joined(_parts(node, reading.file, constants))
        is_documentation = node.parent and node.parent.type == "expression_statement"
        is_command = _COMMAND_LINE.match(code.chars) and re.search("[ =]", code.chars)
        if is_documentation or not is_command:
            return []
    else:
        return []
    found = read_shell(code, Files())
    if found.settings:
        reading.programs[:0] = found.programs
    return found.settings


def documented_settings(root: Node, file: str) -> list[GivenSetting]:
    """Those of the first command, in a docstring, that starts this script."""
    name = re.escape(posixpath.basename(file)) if file.endswith(".py") else r"\w+\.py"
    command = re.compile(rf"\b{name} ((?:.*\\\n)*+.*)")
    for statement in root.named_children:
        is_docstring = (
            statement.type == "expression_statement" and statement.children[0].type == "string"
        )
        if is_docstring and (found := command.search(source_of(statement).rstrip("\"'"))):
            text = ShellText.of_file(source_of(statement), file, statement.start_point[0] + 1)
            return read_shell(text[found.start() : found.end()], Files()).settings
    return []


def _parts(node: Node, file: str, constants: Constants) -> Iterator[ShellText]:
    line = node.start_point[0] + 1
    if node.type == "string_content":
        yield ShellText.of_file(source_of(node), file, line)
    elif node.type in ("string", "concatenated_string"):
        for child in node.named_children:
            yield from _parts(child, file, constants)
    elif node.type not in ("string_start", "string_end", "comment"):
        inner = node.child_by_field_name("expression") if node.type == "interpolation" else node
        *others, value = values_of(inner or node, constants)
        text = ShellText.of_file(value.text, file, line)
        yield text if value.is_known and not others else text.saying(source_of(node)).hidden()
