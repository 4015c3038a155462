"""The keys of a config that starts from YAML defaults."""

import posixpath
from dataclasses import replace

from uptake.domain.schema import CONFIG_NAME, JsonValue, OpenPart, SchemaKey
from uptake.schema.class_keys import ClassKeys
from uptake.schema.defaults.composition import Composition
from uptake.schema.defaults.documents import YamlValue, flattened
from uptake.schema.defaults.interpolation import is_interpolated, resolved, with_sections_copied
from uptake.schema.key_sets import GROUP_TYPE, KeySet
from uptake.schema.python.annotations import type_of
from uptake.schema.python.values import UNKNOWN, Opaque, SourceClass

# A folder with more primary files than this holds a collection of examples, not defaults.
MAX_PRIMARY_FILES = 24
MAX_VARIANTS = 40


class DefaultsKeys:
    def __init__(self, class_keys: ClassKeys) -> None:
        self._class_keys = class_keys
        self._tracer = class_keys.reader.tracer
        self._files = self._tracer.files
        self._whole: dict[tuple[str, str], KeySet] = {}
        self._plain: dict[tuple[str, str], KeySet] = {}
        self._targets: dict[tuple[str, str], KeySet] = {}
        # Entry points and variants have most keys in common.
        self._keys: dict[tuple[str, str, int, int, str], SchemaKey] = {}

    def has_defaults(self, folder: str, name: str | None) -> bool:
        names = self._files.yaml_names(folder)
        return (
            name is not None
            and posixpath.join(folder, f"{name}.yaml") in self._files.tree.files
            and len(names) <= MAX_PRIMARY_FILES
        )

    def hydra(self, folder: str, name: str) -> KeySet:
        """With a variant for each option of its groups, and each other primary file beside it."""
        if (folder, name) not in self._whole:
            composition = Composition(self._files, folder, name, {})
            base = self._of(composition)
            variants = [base.variant(CONFIG_NAME, name, base)]
            for other in self._files.yaml_names(folder):
                if other != name and not other.startswith("_"):
                    keys = self.plain(folder, other)
                    if 2 * len(_sections(keys) & _sections(base)) > len(_sections(base)):
                        variants.append(base.variant(CONFIG_NAME, other, keys))
            for group in composition.groups:
                for option in group.options if _is_offered(group.selector) else ():
                    if len(variants) < MAX_VARIANTS:
                        is_default = option == group.chosen.value
                        keys = (
                            base
                            if is_default
                            else self._of(
                                Composition(self._files, folder, name, {group.selector: option})
                            )
                        )
                        variants.append(base.variant(group.selector, option, keys))
            self._whole[folder, name] = replace(base, variants=variants)
        return self._whole[folder, name]

    def plain(self, folder: str, name: str, declared: KeySet | None = None) -> KeySet:
        """`declared` are the keys of a class that describes the whole config."""
        if declared:
            return self._of(Composition(self._files, folder, name, {}), declared)
        if (folder, name) not in self._plain:
            self._plain[folder, name] = self._of(Composition(self._files, folder, name, {}))
        return self._plain[folder, name]

    def examples(self, folder: str) -> KeySet:
        """Where each run brings its own file: every key that the folder's files have."""
        if (folder, "") not in self._whole:
            found = self._whole[folder, ""] = KeySet()
            inner = {path for path in self._files.folders if posixpath.dirname(path) == folder}
            values: dict[str, YamlValue] = {}
            for place in [folder] if len(self._files.yaml_names(folder)) > 1 else sorted(inner):
                for name in self._files.yaml_names(place):
                    content = Composition(self._files, place, name, {}).content
                    if sum(isinstance(child, dict) for child in content.values()) > 2:
                        values = flattened(content) | values
            for name, (value, path, line) in values.items():
                kind = "" if value is None or is_interpolated(value) else type_of(value)
                found.keys[name] = SchemaKey(
                    name, path, line, kind, default_is_known=False, read=True
                )
        return self._whole[folder, ""]

    def _of(self, composition: Composition, declared: KeySet | None = None) -> KeySet:
        entries = with_sections_copied(flattened(composition.content))
        values = {name: entry.value for name, entry in entries.items()}
        described = KeySet()
        described.add(declared or KeySet())
        # An inner `_target_` knows its section better than an outer one.
        for name in sorted((name for name in values if name.endswith("_target_")), key=len):
            described.add(self._target(name.removesuffix("_target_"), str(values[name])))
        found = KeySet(
            open_parts=[OpenPart(package, "a missing file") for package in composition.lacking]
        )
        found.open_parts += described.open_parts
        sections = {name.rpartition(".")[0] for name in entries}
        for name, entry in entries.items():
            default: JsonValue | Opaque = entry.value
            is_derived = is_interpolated(entry.value)
            if is_derived or default == "???":
                default = resolved(name, entry.value, values)
            declared_key = described.keys.get(name)
            identity = (
                name,
                entry.path,
                entry.line,
                id(declared_key),
                repr(default) if is_derived else "",
            )
            if identity not in self._keys:
                self._keys[identity] = _key(name, entry, default, declared_key)
            found.keys[name] = self._keys[identity]
            if default == {} or (is_derived and default is UNKNOWN):
                found.open_parts.append(OpenPart(name))
        for name, key in described.keys.items():
            if name not in entries and name not in sections:
                found.keys[name] = key if key.needs_plus else _added(key)
        for group in composition.groups:
            if _is_offered(group.selector) or len(group.options) > 1:
                value, path, line = group.chosen
                found.keys[group.selector] = SchemaKey(
                    group.selector,
                    path,
                    line,
                    GROUP_TYPE,
                    default=value,
                    choices=group.options,
                    read=True,
                )
        return found

    def _target(self, prefix: str, name: str) -> KeySet:
        if (prefix, name) not in self._targets:
            target = self._tracer.dotted(name)
            found = self._targets[prefix, name] = KeySet()
            if isinstance(target, SourceClass) and self._tracer.is_config_class(target):
                keys = self._class_keys.nested(target, is_enforced=False)
                found.keys = {
                    prefix + inner: _added(key, prefix) for inner, key in keys.keys.items()
                }
                found.open_parts = [
                    replace(part, prefix=(prefix + part.prefix).rstrip("."))
                    for part in keys.open_parts
                ]
            else:
                found.open_parts.append(OpenPart(prefix[:-1], name))
        return self._targets[prefix, name]


def _key(
    name: str, entry: YamlValue, default: "JsonValue | Opaque", declared: SchemaKey | None
) -> SchemaKey:
    value = None if isinstance(default, Opaque) else default
    return SchemaKey(
        name,
        entry.path,
        entry.line,
        type=declared.type if declared else "" if value is None else type_of(value),
        type_is_enforced=bool(declared and declared.type_is_enforced),
        default=value,
        default_is_known=default is not UNKNOWN,
        default_expression=str(entry.value) if is_interpolated(entry.value) else "",
        choices=declared.choices if declared else (),
        choices_are_closed=bool(declared and declared.choices_are_closed),
        required=entry.value == "???",
        read=True,
    )


def _added(key: SchemaKey, prefix: str = "") -> SchemaKey:
    """What a class asks for and the defaults lack is filled in by the code, not by the user."""
    return replace(key, name=prefix + key.name, needs_plus=True, required=False)


def _is_offered(selector: str) -> bool:
    """A group that is placed by hand is how a config is split into files, not a user's choice."""
    return "@" not in selector


def _sections(found: KeySet) -> set[str]:
    return {name.partition(".")[0] for name in found.keys}
