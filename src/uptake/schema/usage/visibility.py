"""Which files an entry point may run, and the names that they use."""

import re
from collections.abc import Iterable
from functools import cached_property

from uptake.domain.vocabulary import Tier
from uptake.options.paths import recipe_folders, tier_of
from uptake.schema.files import TreeFiles

# An attribute, a string, or the end of an f-string.
_ACCESSED = re.compile(r"""[."'}]([a-z_]\w*)""", re.ASCII)
_FLAG = re.compile(r"""["']--[\w.-]+|dest=["'][\w.]+""")
_IMPORT = re.compile(r"import (\([^)]*|.*)")


def accessed_names(text: str) -> frozenset[str]:
    """Declaring a flag is no use of it."""
    return frozenset(_ACCESSED.findall(_FLAG.sub("", text) if "add_argument" in text else text))


def imported_modules(text: str) -> list[str]:
    """Each name after `from x import` may be a module too."""
    modules = []
    for found in _IMPORT.finditer(text):
        names = re.findall(r"[\w.]+", found[1])
        match text[text.rfind("\n", 0, found.start()) + 1 : found.start()].split():
            case []:
                modules += names
            case ["from", package]:
                modules += [
                    package,
                    *(f"{package.removesuffix('.')}.{name}" for name in names if name.islower()),
                ]
    return modules


class CodeInUse:
    """Errs on the side of "may run": all of the framework's own code does, bar its other starts."""

    def __init__(self, files: TreeFiles, entry_paths: Iterable[str]) -> None:
        self.files = files
        self._entry_paths = set(entry_paths)
        self._own: dict[str, list[str]] = {}
        self._recipes: dict[str, list[str]] = {}
        framework = []
        for path in files.sources:
            if tier_of(path) is Tier.RECIPE:
                self._recipes.setdefault(_recipe(path), []).append(path)
            else:
                framework.append(path)
        self.starts = [path for path in framework if path in self._entry_paths]
        self._users: dict[str, list[str]] = {}
        self.shared: list[str] = []
        libraries = [path for path in framework if path not in self._entry_paths]
        self.shared_names = self.names_in(libraries)
        imported = [path for path in self.starts if self._is_imported(path, libraries)]
        self.shared = libraries + imported
        self.shared_names |= self.names_in(imported)

    def names_in(self, paths: Iterable[str]) -> set[str]:
        return set[str]().union(*(self.names(path) for path in paths))

    def names(self, path: str) -> frozenset[str]:
        return self.files.scanned(path, accessed_names)

    def own(self, entry_path: str) -> list[str]:
        """What it may run besides the shared files: its recipe, and what that imports."""
        if entry_path not in self._own:
            paths = [entry_path]
            if tier_of(entry_path) is Tier.RECIPE:
                neighbours = self._recipes.get(_recipe(entry_path), ())
                paths += [path for path in neighbours if path not in self._entry_paths]
            seen = set(paths)
            for path in paths:
                modules = self.files.scanned(path, imported_modules)
                for found in (self.files.module(module, path) for module in modules):
                    if (
                        found
                        and found in self.files.tree.files
                        and found not in seen
                        and (found in self._entry_paths or tier_of(found) is Tier.RECIPE)
                    ):
                        seen.add(found)
                        paths.append(found)
            self._own[entry_path] = paths
        return self._own[entry_path]

    @cached_property
    def plug_in_names(self) -> set[str]:
        """Of examples with no start of their own, which a config loads into any entry point."""
        return self.names_in(
            path
            for paths in self._recipes.values()
            if self._entry_paths.isdisjoint(paths)
            for path in paths
        )

    def using(self, name: str, paths: Iterable[str]) -> list[str]:
        if paths is not self.shared:
            return [path for path in paths if name in self.names(path)]
        if name not in self._users:
            self._users[name] = [path for path, names in self._shared_files if name in names]
        return self._users[name]

    @cached_property
    def _shared_files(self) -> list[tuple[str, frozenset[str]]]:
        return [(path, self.names(path)) for path in self.shared]

    def _is_imported(self, path: str, importers: list[str]) -> bool:
        stem = path.removesuffix(".py").rpartition("/")[2]
        folder = path.rpartition("/")[0]
        likely = {
            *self.using(stem, importers if stem in self.shared_names else ()),
            *(
                other
                for other in importers
                if other.startswith(folder) and other.rpartition("/")[0] == folder
            ),
        }
        return any(
            module.endswith(stem) and self.files.module(module, importer) == path
            for importer in likely
            for module in self.files.scanned(importer, imported_modules)
        )


def _recipe(path: str) -> str:
    return next(iter(recipe_folders(path)), path.rpartition("/")[0])
