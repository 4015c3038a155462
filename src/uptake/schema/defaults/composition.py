"""Hydra's defaults lists: which files make up a config, and where each one's keys go."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass

from uptake.schema.defaults.documents import (
    DefaultsDocument,
    DocumentParser,
    Section,
    YamlValue,
    merged,
)
from uptake.schema.files import TreeFiles

MAX_FILES = 300
_INTERPOLATION = re.compile(r"\$\{([^{}]*)\}")


@dataclass(frozen=True)
class ConfigGroup:
    """`selector` is what a user types to choose another of its `options`."""

    selector: str
    chosen: YamlValue
    options: tuple[str, ...]


def document(files: TreeFiles, path: str) -> DefaultsDocument:
    parsed = files.parsed(path, DocumentParser(path))
    if not parsed.is_readable:
        files.unparsed.add(path)
    return parsed


class Composition:
    """The config that a primary file and some choices of groups give.

    `groups` are those of the primary file and of the files it includes whole. `lacking` has the
    packages whose file is not in the tree.
    """

    def __init__(
        self, files: TreeFiles, folder: str, name: str, choices: Mapping[str, str]
    ) -> None:
        self._files, self._folders = files, [folder]
        self._choices: dict[str, object] = dict(choices)
        self._files_left = MAX_FILES
        self.groups: list[ConfigGroup] = []
        self.lacking: list[str] = []
        self.included: set[str] = set()
        if path := self._find(name):
            self._folders += self._search_path(document(files, path).content, folder)
        self.content = self._compose(name, "", is_placed=False, is_primary=True)
        self.content.pop("hydra", None)

    def _search_path(self, content: Section, folder: str) -> list[str]:
        settings = content.get("hydra")
        listed = settings.get("searchpath") if isinstance(settings, dict) else None
        folders = []
        for entry in (
            listed.value if isinstance(listed, YamlValue) and isinstance(listed.value, list) else ()
        ):
            scheme, _, location = str(entry).partition("://")
            location = (
                location.replace(".", "/") if scheme == "pkg" else location.rpartition("}")[2]
            )
            starts = [
                *self._files.roots,
                *(folder[: end + 1] for end in reversed(range(len(folder))) if folder[end] == "/"),
            ]
            candidates = (posixpath.normpath(start + location.strip("/")) for start in starts)
            folders += [found for found in candidates if found in self._files.folders][:1]
        return folders

    def _find(self, name: str) -> str | None:
        name = name if name.endswith((".yaml", ".yml")) else f"{name}.yaml"
        paths = (posixpath.normpath(posixpath.join(folder, name)) for folder in self._folders)
        return next((path for path in paths if path in self._files.tree.files), None)

    def _compose(self, name: str, package: str, *, is_placed: bool, is_primary: bool) -> Section:
        """`is_placed` says that the defaults list gave the package, which outranks a header."""
        path = self._find(name)
        self._files_left -= 1
        if path is None or self._files_left < 0:
            self.lacking.append(package)
            return {}
        self.included.add(path)
        own = document(self._files, path)
        if not own.is_readable:
            self.lacking.append(package)
        folder = posixpath.dirname(name)
        if own.package and not is_placed:
            package = _package("", own.package.replace("_group_", folder.replace("/", ".")))
        content = own.content
        for level in reversed(package.split(".")) if package and content else ():
            content = {level: content}
        listed = [item for item in own.defaults if item.value is not None]
        # Overrides and plain choices come first: another item may interpolate them.
        for item in listed:
            for heading, option in item.value.items() if isinstance(item.value, dict) else ():
                if "${" not in str(option):
                    self._choices.setdefault(_selector(heading, folder, package), option)
        result: Section = {}
        for item in listed:
            part = (
                content if item.value == "_self_" else self._item(item, folder, package, is_primary)
            )
            result = merged(result, part)
        return result if any(item.value == "_self_" for item in listed) else merged(result, content)

    def _item(self, item: YamlValue, folder: str, package: str, is_primary: bool) -> Section:
        if not isinstance(item.value, dict):
            name, at, target = str(item.value).partition("@")
            inner = target if at else posixpath.dirname(name).strip("./").replace("/", ".")
            # A file named with its ending is inherited whole, as in `defaults: ../base.yaml`.
            inner = "" if not at and name.endswith(".yaml") and name.startswith(".") else inner
            return self._compose(
                _within(folder, name),
                _package(package, inner),
                is_placed=bool(at),
                is_primary=is_primary and not inner,
            )
        result: Section = {}
        for heading, option in item.value.items():
            *keywords, target = heading.split() or [""]
            group, at, inner = target.partition("@")
            if "override" in keywords or group.lstrip("/").startswith("hydra"):
                continue
            selector = _selector(heading, folder, package)
            inner = _package(package, inner if at else group.strip("./").replace("/", "."))
            group = _within(folder, group)
            chosen = self._choices.get(selector, option)
            if is_primary and "${" not in str(option):
                choice = item._replace(value=None if chosen is None else str(chosen))
                self.groups.append(ConfigGroup(selector, choice, self._options(group)))
            for typed in map(str, chosen if isinstance(chosen, list) else [chosen]):
                name = _INTERPOLATION.sub(lambda used: str(self._choices.get(used[1])), typed)
                if chosen is not None and (
                    "optional" not in keywords or self._find(f"{group}/{name}")
                ):
                    part = self._compose(
                        f"{group}/{name}", inner, is_placed=bool(at), is_primary=False
                    )
                    result = merged(result, part)
        return result

    def _options(self, group: str) -> tuple[str, ...]:
        folders = (posixpath.normpath(posixpath.join(folder, group)) for folder in self._folders)
        return tuple(
            sorted({name for folder in folders for name in self._files.yaml_names(folder)})
        )


def _within(folder: str, name: str) -> str:
    return posixpath.normpath(name[1:] if name.startswith("/") else posixpath.join(folder, name))


def _package(parent: str, inner: str) -> str:
    if "_global_" in inner:
        return inner.rpartition("_global_")[2].strip(".")
    return ".".join(part for part in (parent, inner) if part and part != "_here_")


def _selector(heading: str, folder: str, package: str) -> str:
    group, at, inner = heading.rpartition(" ")[2].partition("@")
    placed = _package(package, inner if at else group.strip("./").replace("/", "."))
    group = _within(folder, group)
    return group if placed == group.replace("/", ".") else f"{group}@{placed or '_global_'}"
