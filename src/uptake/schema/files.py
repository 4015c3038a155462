"""One tree's files, with what earlier trees already made of the same contents."""

import posixpath
from collections.abc import Callable
from functools import cached_property
from typing import TypeVar, cast

from uptake.domain.trees import SourceTree
from uptake.options.paths import Role, role_of
from uptake.schema.python.source import SourceFile

Parsed = TypeVar("Parsed")
# By content id, then by the function that made it.
ParsedContents = dict[str, dict[object, object]]
PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")


class TreeFiles:
    def __init__(self, tree: SourceTree, parsed: ParsedContents) -> None:
        self.tree = tree
        self.unparsed: set[str] = set()
        self._parsed = parsed
        self._modules: dict[tuple[str, str], str | None] = {}

    def parsed(self, path: str, parse: Callable[[bytes], Parsed]) -> Parsed:
        """A file that cannot be had is taken as empty; the tree keeps the reason."""
        made = self._parsed.setdefault(self.tree.files[path], {})
        if parse not in made:
            result = parse(self.tree.read(path) or b"")
            if path in self.tree.unreadable:
                return result
            made[parse] = result
        return cast(Parsed, made[parse])

    def source(self, path: str) -> SourceFile:
        return self.parsed(path, SourceFile)

    def scanned(self, path: str, scan: Callable[[str], Parsed]) -> Parsed:
        """What `scan` finds in a source file's text."""
        try:
            return self._parsed[self.tree.files[path]][scan]  # type: ignore[return-value]
        except KeyError:
            found = self._parsed[self.tree.files[path]][scan] = scan(self.source(path).text)
            return found

    @cached_property
    def sources(self) -> list[str]:
        """Without tests and other people's code."""
        return [path for path in self.tree.files if role_of(path) is Role.SOURCE]

    @cached_property
    def roots(self) -> list[str]:
        """The folders that imports start from, each with its slash."""
        projects = [
            path[: path.rfind("/") + 1]
            for path in self.tree.files
            if path.endswith(PROJECT_FILES) and posixpath.basename(path) in PROJECT_FILES
        ]
        folders = sorted({"", *projects}, key=lambda folder: (folder.count("/"), folder))
        return [root for folder in folders for root in (folder, f"{folder}src/")]

    @cached_property
    def folders(self) -> set[str]:
        folders = {path.rpartition("/")[0] for path in self.tree.files}
        for folder in list(folders):
            while (folder := folder.rpartition("/")[0]) not in folders:
                folders.add(folder)
        return folders

    def yaml_names(self, folder: str) -> list[str]:
        """Of the files directly in it, without their ending."""
        return self._yaml_names.get(folder, [])

    @cached_property
    def _yaml_names(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for path in self.tree.files:
            if path.endswith(".yaml"):
                folder, _, name = path.removesuffix(".yaml").rpartition("/")
                names.setdefault(folder, []).append(name)
        return names

    def module_name(self, path: str) -> str:
        root = max((root for root in self.roots if path.startswith(root)), key=len)
        name = path.removeprefix(root).removesuffix(".py").replace("/", ".")
        return name.removesuffix(".__init__").removesuffix(".__main__")

    def module(self, name: str, importer: str = "") -> str | None:
        """The file of a module, as `importer` would import it; leading dots are relative.

        A package with no `__init__.py` gives the path that the file would have.
        """
        folder = importer[: importer.rfind("/") + 1]
        if (name, folder) not in self._modules:
            self._modules[name, folder] = self._find_module(name, folder)
        return self._modules[name, folder]

    def _find_module(self, name: str, folder: str) -> str | None:
        relative = name.lstrip(".").replace(".", "/")
        if level := len(name) - len(name.lstrip(".")):
            stems = [posixpath.normpath(folder + "../" * (level - 1) + relative)]
        else:
            roots = sorted(self.roots, key=lambda root: -len(root) * folder.startswith(root))
            # A script imports its neighbours; a module of a package does not.
            beside = [] if f"{folder}__init__.py" in self.tree.files else [folder]
            stems = [root + relative for root in roots + beside]
        files = (path for stem in stems for path in (f"{stem}/__init__.py", f"{stem}.py"))
        bare_packages = (f"{stem}/__init__.py" for stem in stems if level and stem in self.folders)
        return next((path for path in files if path in self.tree.files), next(bare_packages, None))
