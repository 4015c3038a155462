"""Console commands, and the modules that their subcommands start."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from uptake.schema.files import PROJECT_FILES, TreeFiles

# The same in pyproject.toml, setup.py, setup.cfg and an installed package's entry_points.txt.
_SCRIPTS = re.compile(
    r"(?:project\.scripts|poetry\.scripts|console_scripts)(?s:.*?)(?=\n\s*\[\w|\}|\Z)"
)
_SCRIPT = re.compile(r"""([\w-]+)["']?\s*=\s*["']?([\w.]+):(\w+)""")
_ROUTE = re.compile(r"""["']([\w-]+)["']:\s*["'](\w+\.[\w.]+)["']""")
_WORD = re.compile(r"""["']([a-z][\w-]*)["']""")


class ConsoleCommand(NamedTuple):
    name: str
    path: str
    function: str


def console_commands(files: TreeFiles) -> Iterator[ConsoleCommand]:
    declaring = (*PROJECT_FILES, "entry_points.txt")
    listed = [
        path
        for path in files.tree.files
        if path.endswith(declaring) and posixpath.basename(path) in declaring
    ]
    for path in listed:
        for name, module, function in files.parsed(path, _scripts):
            if target := files.module(module, path):
                yield ConsoleCommand(name, target, function)
    if not listed:
        # An installed package without its metadata: by convention the command has its name.
        for package in sorted(folder for folder in files.folders if folder.isidentifier()):
            if target := files.module(f"{package}.cli.main") or files.module(f"{package}.cli"):
                yield ConsoleCommand(package, target, "main")


def subcommands(
    files: TreeFiles, command: ConsoleCommand, entry_paths: Iterable[str]
) -> Iterator[tuple[str, str]]:
    """Each as it is typed, with its module's path: by a table of routes, or else by its name."""
    routes = _ROUTE.findall(files.source(command.path).text)
    routed = [(word, path) for word, module in routes if (path := files.module(module))]
    if not routed and "cli" in files.module_name(command.path).split("."):
        front = command.path[: command.path.rindex("cli") + 3]
        words = {
            word.replace("-", "_"): word
            for path in files.sources
            if path.startswith(front)
            for word in files.scanned(path, _WORD.findall)
        }
        package = front[: front.rfind("/") + 1]
        stems = {
            posixpath.basename(path)[:-3]: path
            for path in sorted(entry_paths, key=lambda path: -len(path))
            if path.startswith(package)
        }
        routed = [(words[stem], path) for stem, path in stems.items() if stem in words]
    for word, path in routed:
        yield f"{command.name} {word}", path


def _scripts(content: bytes) -> list[tuple[str, str, str]]:
    tables = _SCRIPTS.findall(content.decode(errors="replace"))
    return [script for table in tables for script in _SCRIPT.findall(table)]
