"""The launch script inside a job for a cluster: Kubernetes, Ray, SkyPilot, Compose, Beaker."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from uptake.configs.documents.tree import DocumentNode, walk
from uptake.configs.shell.text import ShellText, TypedAt

_COMMAND_KEYS = ("entrypoint", "command", "cmd", "run", "script", "program", "args", "arguments")
_JOB_KEYS = {"apiVersion", "services", "tasks", "jobs", "containers", "spec", "steps", "Resources"}
_ENVIRONMENT_KEYS = ("env", "envs", "environment", "envVars")
_KUBERNETES_VARIABLE = re.compile(r"\$\(([A-Z_][A-Z0-9_]*)\)")
_MAX_SCRIPTS = 50
_MAX_LINES_APART = 20


@dataclass(frozen=True)
class JobScript:
    code: ShellText
    environment: list[tuple[str, ShellText]]


def job_scripts(root: DocumentNode, text: str, file: str) -> Iterator[JobScript]:
    """A training config may name a command too, but not at its top."""
    lines = text.split("\n")
    nodes = [root] if _JOB_KEYS.isdisjoint(root.fields) else [node for _, node, _ in walk(root)]
    holders = (node for node in nodes if not node.fields.keys().isdisjoint(_COMMAND_KEYS))
    for holder in list(holders)[:_MAX_SCRIPTS]:
        environment = [
            (name, _placed(value.text, value.line, lines, file))
            for name, value in _environment(holder)
        ]
        values = {name: value.chars for name, value in environment}
        parts: list[ShellText] = []
        for node in filter(None, map(holder.fields.get, _COMMAND_KEYS)):
            parts += [_placed(node.text, node.line, lines, file)] * bool(node.text)
            for item in node.items:
                word = _filled(item.text, values)
                is_line = holder.fields.get("script") is node
                parts.append(
                    _placed(f"{word}\n" if is_line else shlex.quote(word), item.line, lines, file)
                )
        if parts:
            yield JobScript(ShellText.joined(parts, " "), environment)


def _filled(word: str, environment: dict[str, str]) -> str:
    return _KUBERNETES_VARIABLE.sub(lambda found: environment.get(found[1], found[0]), word)


def _environment(holder: DocumentNode) -> Iterator[tuple[str, DocumentNode]]:
    for node in filter(None, map(holder.fields.get, _ENVIRONMENT_KEYS)):
        yield from ((name, value) for name, value in node.fields.items() if value.text)
        for item in node.items:
            name, _, value = item.text.partition("=")
            if "name" in item.fields and "value" in item.fields:
                yield item.fields["name"].text, item.fields["value"]
            elif value:
                yield name, DocumentNode(value, item.line)


def _placed(chars: str, line: int, lines: list[str], file: str) -> ShellText:
    """YAML folds and unquotes a value, so each word is looked for from the value's line on."""
    origins: list[TypedAt] = []
    column = 0
    for word in re.findall(r"\s*+\S++|\s++", chars):
        start = re.split(r"[\"'\\]", word.strip().lstrip("\"'"))[0]
        for number, source in enumerate(lines[line - 1 : line + _MAX_LINES_APART], line):
            position = source.find(start, column if number == line else 0)
            if position >= 0:
                line, column = number, position + len(start)
                break
        origins += [TypedAt(file, line)] * len(word)
    return ShellText(chars, origins)
