"""Whether an entry point reads a key.

A key is unread only if no code that may run names it, while that code does name most of the
keys beside it and passes none of its sections on whole; or if the only reader of its top-level
section is a function that another entry point calls and this one never does.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property

from uptake.domain.schema import EntryPoint, Loader, SchemaKey, UnknownKeys
from uptake.schema.usage.visibility import CodeInUse

# Of a section's other keys, the share that must be read by name.
NAMED_SHARE = 0.75
_UNPACKING = ("**", "dict(", "to_container(", "to_object(", "vars(", "fields(")
_CHAIN = re.compile(r"\s*([\w.]+)")
_ITERATED = re.compile(r"\.(?:items|keys|model_dump|to_dict|__dict__)\b")
_PARAMETER = re.compile(r"[(,](?: +#.*)?\s*+([a-z]++_\w++)(?=[:=,)])", re.ASCII)
_SUFFIX = re.compile(r"""\}(_\w+)["']""")
_ROOT = r"""c(?:onfig|fg)(?:\.|\.get\(["']|\[["']|, ["'])"""


def _parameters(text: str) -> set[str]:
    """Parameters and keywords, into which a config may be unpacked."""
    return set(_PARAMETER.findall(text))


def _passed_on(text: str) -> set[str]:
    """The names of what it unpacks or iterates over."""
    starts = (found.start() for found in _ITERATED.finditer(text))
    iterated = {re.split(r"\W", text[max(start - 40, 0) : start])[-1] for start in starts}
    for opening in _UNPACKING:
        chains = (_CHAIN.match(rest) for rest in text.split(opening)[1:])
        iterated |= {chain[1].rpartition(".")[2] for chain in chains if chain}
    return iterated


def _endings(section: str) -> list[str]:
    """`eval_sampling_params` is passed to what calls it `sampling_params`."""
    words = section.split("_")
    return ["_".join(words[start:]) for start in range(max(len(words) - 1, 1))]


def _is_interpolated(section: str, entry: EntryPoint) -> bool:
    outside = (key for name, key in entry.keys.items() if not name.startswith(f"{section}."))
    return any(
        f"{opening}{section}." in key.default_expression
        for key in outside
        if key.default_expression
        for opening in "{:"
    )


class KeyReading:
    """`forwards` says that the framework wraps another trainer, to which it may hand any key."""

    def __init__(
        self,
        code: CodeInUse,
        destinations: Mapping[str, str],
        keys: Collection[SchemaKey],
        *,
        forwards: bool,
    ) -> None:
        self._code, self._files = code, code.files
        self._forwards = forwards
        self._paths = {
            name: tuple(destinations.get(name, name).lstrip("-").replace("-", "_").split("."))
            for name in {key.name for key in keys}
        }
        self._unnamed = {
            name: path
            for name, path in self._paths.items()
            if not code.shared_names.issuperset(path)
        }
        self._interpolated = " ".join({key.default_expression for key in keys})
        self._suspects: dict[tuple[str, ...], bool] = {}
        self._root_readers: dict[str, list[str]] = {}

    def doubted(self, entry: EntryPoint) -> dict[str, bool | None]:
        """The keys that it is not seen to read: False for those that it surely does not."""
        own = self._code.own(entry.path)
        own_names = self._code.names_in(own)
        dependencies = [part for part in entry.open_parts if part.prefix and part.defined_by]
        # Keys known only from example files may be meant for any library.
        is_declared = (
            entry.loader is not Loader.HYDRA or entry.unknown_keys is not UnknownKeys.UNDETERMINED
        )
        verdicts: dict[str, bool | None] = {}
        surely: dict[tuple[str, ...], bool] = {}
        neighbours: dict[tuple[str, ...], set[str]] = {}
        for name in self._unnamed.keys() & entry.keys.keys():
            path = self._unnamed[name]
            named = (part in self._code.shared_names or part in own_names for part in path)
            if section := path[
                : next((depth for depth, is_named in enumerate(named, 1) if not is_named), 0)
            ]:
                if section not in surely:
                    surely[section] = self._is_suspect(section) and not self._may_reach(
                        section, own
                    )
                    if surely[section]:
                        neighbours = neighbours or self._neighbours(entry)
                        others = neighbours[section[:-1]] - {section[-1], "_target_"}
                        unnamed = others - self._code.shared_names - own_names
                        surely[section] = len(others - unnamed) >= max(NAMED_SHARE * len(others), 2)
                is_passed_on = entry.keys[name].redeclared or any(
                    part.covers(name) for part in dependencies
                )
                verdicts[name] = (
                    False if surely[section] and is_declared and not is_passed_on else None
                )
        if entry.loader is Loader.HYDRA and is_declared:
            for top in {name.partition(".")[0] for name in entry.keys if "." in name}:
                if self._is_abandoned(top, own) and not _is_interpolated(top, entry):
                    verdicts |= {name: False for name in entry.keys if name.startswith(f"{top}.")}
        return verdicts

    def _neighbours(self, entry: EntryPoint) -> dict[tuple[str, ...], set[str]]:
        """The names in each of its sections."""
        children: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for path in map(self._paths.__getitem__, entry.keys):
            while path and path[-1] not in children[path[:-1]]:
                children[path[:-1]].add(path[-1])
                path = path[:-1]
        return children

    @cached_property
    def _affixes(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The fixed ends of names that the code puts together, as in `f"{role}_lr"`."""
        prefixes = tuple(
            name for name in self._code.shared_names if name[-1] == "_" and len(name) > 2
        )
        suffixes = {
            suffix
            for path in self._code.shared
            for suffix in self._files.scanned(path, _SUFFIX.findall)
        }
        return prefixes, tuple(suffixes)

    def _is_suspect(self, path: tuple[str, ...]) -> bool:
        """Whether the shared code has no way to reach the last part of this path."""
        if path not in self._suspects:
            name = path[-1]
            self._suspects[path] = (
                not self._forwards
                # A single word may be reached in ways that no search would show.
                and name.islower()
                and "_" in name.strip("_")
                and name not in self._interpolated
                and name not in self._code.plug_in_names
                and not (name.startswith(self._affixes[0]) or name.endswith(self._affixes[1]))
                and not self._may_reach(path, self._code.shared)
            )
        return self._suspects[path]

    def _may_reach(self, path: tuple[str, ...], sources: list[str]) -> bool:
        scanned = self._files.scanned
        for section in (ending for part in path[:-1] for ending in _endings(part)):
            if any(
                section in scanned(source, _passed_on)
                for source in self._code.using(section, sources)
            ):
                return True
        return any(path[-1] in scanned(source, _parameters) for source in sources)

    def _is_abandoned(self, section: str, own: list[str]) -> bool:
        """Whether all that reads it from the config's root is in functions that nothing calls."""
        if section not in self._root_readers:
            readers = self._readers(section, self._code.shared)
            # That another start calls them shows that a call is how they come to run.
            is_live = self._calls(readers, self._code.shared) or not all(
                self._calls([reader], self._code.starts) for reader in readers
            )
            self._root_readers[section] = [] if is_live else readers
        readers = self._root_readers[section]
        return bool(readers) and not self._readers(section, own) and not self._calls(readers, own)

    def _calls(self, functions: list[str], paths: list[str]) -> bool:
        texts = (self._files.source(path).text for path in paths)
        return "" in functions or any(
            text.count(f"{function}(")
            + text.count(f"{function}.remote")
            + text.count(f"={function}")
            > text.count(f"def {function}(")
            for text in texts
            for function in functions
            if function in text
        )

    def _readers(self, section: str, paths: list[str]) -> list[str]:
        """The names of those functions; an empty one stands for any other kind of statement."""
        reads = re.compile(rf"{_ROOT}{re.escape(section)}\b")
        readers = []
        for path in self._code.using(section, paths):
            for _, statement in self._files.source(path).statements:
                if section in statement.text and reads.search(statement.text):
                    if not statement.text.startswith("def "):
                        return [""]
                    readers.append(statement.name)
        return readers
