"""The ways of starting a framework, each with the keys that it declares."""

import posixpath
import re
from dataclasses import replace

from uptake.domain.schema import EntryKind, EntryPoint, Loader, UnknownKeys
from uptake.domain.vocabulary import Tier
from uptake.options.paths import tier_of
from uptake.schema.class_entries import class_entries
from uptake.schema.class_keys import ClassKeys
from uptake.schema.commands import console_commands, subcommands
from uptake.schema.defaults.keys import DefaultsKeys
from uptake.schema.files import TreeFiles
from uptake.schema.flag_keys import destination, parser_keys
from uptake.schema.key_sets import ANOTHER_MODE, KeySet
from uptake.schema.python.fields import FieldReader
from uptake.schema.python.loaders import StartUp
from uptake.schema.python.tracing import StartUpTracer
from uptake.schema.ranking import trains_by_rl
from uptake.schema.scripts import MIN_KEYS, is_named_for_training, scripts, start_line
from uptake.schema.unions import any_of

_NESTED = (Loader.HYDRA, Loader.DOTTED)
_LOADS = re.compile(r"add_argument\(|hydra\.main|HfArgumentParser\(")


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
        entries = self._runnables() or self._unstarted_parsers()
        with_rl = [entry for entry in entries if trains_by_rl(entry)]
        # Where configs are nested files, their classes are not what a user writes.
        if 2 * sum(entry.loader in _NESTED for entry in with_rl) > len(with_rl):
            return entries
        return entries + class_entries(self._classes, with_roots=not with_rl, with_any=not entries)

    def _runnables(self) -> list[EntryPoint]:
        files = self._files
        commands = list(console_commands(files))
        functions = {command.path: command.function for command in commands} | dict.fromkeys(
            scripts(files), ""
        )
        entries = {}
        for path, function in functions.items():
            try:
                if entry := self._runnable(path, self.tracer.trace(path, function)):
                    entries[path] = entry
            except RecursionError:
                files.unparsed.add(path)
        for command in commands:
            for name, path in [(command.name, command.path), *subcommands(files, command, entries)]:
                if path in entries:
                    entries[path] = replace(entries[path], aliases=(*entries[path].aliases, name))
        found = list(entries.values())
        return [entry for entry in found if not _is_a_tool(entry)] or found

    def _unstarted_parsers(self) -> list[EntryPoint]:
        """Where nothing is run, the functions that would load a config if they were."""
        entries = []
        for path in self._files.sources:
            source = self._files.source(path)
            start_up = StartUp()
            for _, statement in source.statements if _LOADS.search(source.text) else ():
                if statement.keyword == "def" and _LOADS.search(statement.text):
                    traced = self.tracer.trace(path, statement.name, is_helper=True)
                    start_up = replace(
                        traced,
                        parsers=start_up.parsers + traced.parsers,
                        hydra=traced.hydra or start_up.hydra,
                    )
            if entry := self._runnable(path, start_up):
                entries.append(
                    entry
                    if start_up.hydra
                    else replace(entry, unknown_keys=UnknownKeys.UNDETERMINED)
                )
        return entries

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
        if not found.keys:
            return None
        module = self._files.module_name(path)
        is_module = is_core and "." in module and all(map(str.isidentifier, module.split(".")))
        return EntryPoint(
            module if is_module else path,
            EntryKind.MODULE if is_module else EntryKind.SCRIPT,
            path,
            self._files.scanned(path, start_line) or 1,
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
        unknown_keys = UnknownKeys.UNDETERMINED
        if config_class:
            unknown_keys = start_up.unknown_keys or self._fields.unknown_keys(config_class)
        defaults_file = start_up.defaults_file
        if hydra and declared:
            # Hydra's file is merged over the class.
            defaults_file = posixpath.join(hydra.folder or "", f"{hydra.name}.yaml")
        if defaults_file and defaults_file in self._files.tree.files:
            found = self._defaults.plain(*posixpath.split(defaults_file), declared)
            if start_up.loader is Loader.HYDRA and not hydra:
                return found, UnknownKeys.NEEDS_PLUS
            keys = {name: replace(key, needs_plus=False) for name, key in found.keys.items()}
            return replace(found, keys=keys), unknown_keys
        if declared and start_up.is_one_of_several:
            return any_of([declared, KeySet(open_parts=[ANOTHER_MODE])]), UnknownKeys.UNDETERMINED
        if declared:
            return declared, unknown_keys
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


def _is_a_tool(entry: EntryPoint) -> bool:
    is_own_config = entry.loader is not Loader.ARGPARSE and tier_of(entry.path) is not Tier.RECIPE
    return len(entry.keys) < MIN_KEYS and not (is_own_config or is_named_for_training(entry.path))
