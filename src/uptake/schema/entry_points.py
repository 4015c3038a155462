"""The ways of starting a framework, each with the keys that it declares."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from uptake.domain.schema import EntryKind, EntryPoint, Loader, UnknownKeys
from uptake.domain.vocabulary import Tier
from uptake.options.paths import tier_of
from uptake.schema.class_keys import ClassKeys
from uptake.schema.commands import console_commands, subcommands
from uptake.schema.defaults.keys import DefaultsKeys
from uptake.schema.files import TreeFiles
from uptake.schema.flag_keys import destination, parser_keys
from uptake.schema.key_sets import KeySet
from uptake.schema.python.fields import FieldReader
from uptake.schema.python.loaders import StartUp
from uptake.schema.python.tracing import StartUpTracer
from uptake.schema.python.values import Module, SourceClass

# A script with fewer keys is a tool beside the trainer, such as one that prepares data.
MIN_KEYS = 12
_TOOLING = re.compile(r"(?:^|/)(?:docs?|tools|benchmarks?|data_?pre\w+|datasets?|notebooks?)/")
_NESTED = (Loader.HYDRA, Loader.DOTTED, Loader.NESTED_FLAGS)
_PAIRED_CLASS = re.compile(r"\nclass (\w+)(Config|Trainer)\b")


class EntryPointFinder:
    def __init__(self, files: TreeFiles) -> None:
        self._files = files
        self.tracer = StartUpTracer(files)
        self._fields = FieldReader(self.tracer)
        self._classes = ClassKeys(self._fields)
        self._defaults = DefaultsKeys(self._classes)
        # The attributes that hold flags' values, where they are not the flags' names.
        self.destinations: dict[str, str] = {}

    def entry_points(self) -> list[EntryPoint]:
        entries = self._runnables()
        # Where configs are nested files, their classes are not what a user writes.
        nested = sum(entry.loader in _NESTED for entry in entries)
        return entries if 3 * nested > len(entries) else [*entries, *self._config_classes()]

    def _runnables(self) -> list[EntryPoint]:
        files = self._files
        commands = list(console_commands(files))
        functions = {command.path: command.function for command in commands}
        scripts = [
            path
            for path in files.sources
            if files.scanned(path, _main_line) and _may_train(files, path)
        ]
        entries = {}
        for path in dict.fromkeys([*scripts, *functions]):
            function = "" if path in scripts else functions[path]
            if entry := self._runnable(path, self.tracer.trace(path, function)):
                entries[path] = entry
        for command in commands:
            for name, path in [(command.name, command.path), *subcommands(files, command, entries)]:
                if path in entries:
                    entries[path] = replace(entries[path], aliases=(*entries[path].aliases, name))
        return list(entries.values())

    def _config_classes(self) -> Iterator[EntryPoint]:
        """An `XConfig` beside an `XTrainer` is passed to it from the user's own Python."""
        paths = sorted(
            (path for path in self._files.sources if tier_of(path) is not Tier.RECIPE),
            key=lambda path: tier_of(path) is not Tier.CORE,
        )
        declared = [
            (path, *pair)
            for path in paths
            for pair in self._files.scanned(path, _PAIRED_CLASS.findall)
        ]
        trainers = {stem for _, stem, role in declared if role == "Trainer"}
        taken = set()
        for path, stem, role in declared:
            config_class = (
                self.tracer.attribute(Module(path), stem + role)
                if role == "Config" and stem in trainers
                else None
            )
            if (
                isinstance(config_class, SourceClass)
                and (found := self._classes.keywords(config_class)).keys
            ):
                dotted = f"{self._files.module_name(path)}.{config_class.name}"
                names = (
                    (dotted,) if stem in taken else (config_class.name, f"{stem}Trainer", dotted)
                )
                taken.add(stem)
                unknown_keys = self._fields.unknown_keys(config_class)
                yield EntryPoint(
                    names[0],
                    EntryKind.CLASS,
                    path,
                    config_class.line,
                    Loader.PYTHON,
                    unknown_keys,
                    found.keys,
                    tuple(found.open_parts),
                    aliases=names[1:],
                )

    def _runnable(self, path: str, start_up: StartUp) -> EntryPoint | None:
        found = KeySet()
        for parser in start_up.parsers:
            found.add(parser_keys(parser, self._classes))
            self.destinations |= {
                str(site.arguments[0]): destination(site)
                for site in parser.flags
                if "dest" in site.keywords and site.arguments
            }
        loader, unknown_keys = start_up.loader, UnknownKeys.UNDETERMINED
        if config := self._config(path, start_up):
            found.add(config[0])
            unknown_keys = config[1]
        elif start_up.parsers:
            last = start_up.parsers[-1]
            loader = Loader.DATACLASS_FLAGS if last.classes else Loader.ARGPARSE
            unknown_keys = last.unknown_keys
        is_core = tier_of(path) is not Tier.RECIPE
        if len(found.keys) < (1 if is_core and loader is not Loader.ARGPARSE else MIN_KEYS):
            return None
        module = self._files.module_name(path)
        is_module = is_core and "." in module and all(map(str.isidentifier, module.split(".")))
        return EntryPoint(
            module if is_module else path,
            EntryKind.MODULE if is_module else EntryKind.SCRIPT,
            path,
            self._files.scanned(path, _main_line) or 1,
            loader,
            unknown_keys,
            found.keys,
            tuple(dict.fromkeys(found.open_parts)),
            tuple(found.variants),
        )

    def _config(self, path: str, start_up: StartUp) -> tuple[KeySet, UnknownKeys] | None:
        """The keys that come from files and classes, and what becomes of others."""
        hydra, config_class = start_up.hydra, start_up.config_class
        declared = None
        if config_class:
            is_enforced = start_up.unknown_keys is UnknownKeys.REFUSED or self._fields.is_kind(
                config_class, "pydantic"
            )
            declared = self._classes.nested(config_class, is_enforced=is_enforced)
        if (
            hydra
            and hydra.folder is not None
            and hydra.name
            and not declared
            and self._defaults.has_defaults(hydra.folder, hydra.name)
        ):
            return self._defaults.hydra(hydra.folder, hydra.name), UnknownKeys.NEEDS_PLUS
        if start_up.defaults_file in self._files.tree.files and start_up.loader is Loader.HYDRA:
            return self._defaults.plain(
                *posixpath.split(start_up.defaults_file or ""), declared
            ), UnknownKeys.NEEDS_PLUS
        if config_class and declared:
            return declared, start_up.unknown_keys or self._fields.unknown_keys(config_class)
        if hydra:
            beside = (
                posixpath.join(posixpath.dirname(path), name)
                for name in ("config", "configs", "conf")
            )
            folder = hydra.folder or next(
                (name for name in beside if name in self._files.folders), None
            )
            return (self._defaults.examples(folder), UnknownKeys.UNDETERMINED) if folder else None
        return None


def _may_train(files: TreeFiles, path: str) -> bool:
    return tier_of(path) is not Tier.RECIPE or (
        not _TOOLING.search(path) and files.scanned(path, _takes_a_config)
    )


def _takes_a_config(text: str) -> bool:
    if "add_argument" in text and not re.search(
        r"yaml|toml|[cC]onfig|parse_known|\(parser\b", text
    ):
        return text.count("add_argument") >= MIN_KEYS
    return any(word in text for word in ("parse", "Parser", "hydra", "argv", "cli(", "config"))


def _main_line(text: str) -> int:
    position = text.rfind("\nif __name__")
    return text.count("\n", 0, position) + 2 if position >= 0 else 0
