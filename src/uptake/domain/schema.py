"""Every key that a user can set in one release, for each way of starting it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import TypeAlias

from uptake.domain.dependencies import TRAINING_ARGUMENTS

JsonValue: TypeAlias = "bool | int | float | str | list[JsonValue] | dict[str, JsonValue] | None"

CONFIG_NAME = "--config-name"
# These put a file of the user's in the place of the framework's defaults.
_OTHER_DEFAULTS = frozenset({CONFIG_NAME, "--config", "--config-dir"})


class EntryKind(StrEnum):
    MODULE = "module"  # python -m verl.trainer.main_ppo
    SCRIPT = "script"  # python examples/run_grpo.py
    CLASS = "class"  # GRPOConfig(...) in the user's own Python


class Loader(StrEnum):
    """What turns the user's text into a config, and so how a key is typed."""

    HYDRA = "hydra"  # a.b=1, and +a.b=1 for a key that the defaults lack
    DOTTED = "dotted"  # a.b=1, or nested in a YAML file
    ARGPARSE = "argparse"  # --a-b 1; an unambiguous prefix of a flag is taken too
    DATACLASS_FLAGS = "dataclass_flags"  # --a_b 1, or a_b in a YAML file
    NESTED_FLAGS = "nested_flags"  # --a.b-c 1, or nested in a TOML file; the key is a.b_c
    PYTHON = "python"  # keyword arguments


class UnknownKeys(StrEnum):
    """What the loader does with a key that is neither declared nor in an open part."""

    REFUSED = "refused"
    NEEDS_PLUS = "needs_plus"  # in an open part too
    IGNORED = "ignored"
    UNDETERMINED = "undetermined"


@dataclass(frozen=True, slots=True)
class SchemaKey:
    """`name` is whole and as typed, less any `+`.

    `type` is in Python's notation (`float | None`, `list[str]`), and empty where nothing says.
    `type_is_enforced` says that the loader refuses a value of another type.
    """

    name: str
    path: str
    line: int
    type: str = ""
    type_is_enforced: bool = False
    default: JsonValue = None
    # False where the default is computed, or there is none.
    default_is_known: bool = True
    # The interpolation or expression that gives the default, where it is no literal.
    default_expression: str = ""
    choices: tuple[JsonValue, ...] = ()
    # True where any other value is refused; a registry that a plug-in can add to counts as closed.
    choices_are_closed: bool = False
    required: bool = False
    # False only on strong grounds; None where we cannot tell.
    read: bool | None = None
    aliases: tuple[str, ...] = ()
    # Flags that set it to false, such as `--no_shuffle`.
    negations: tuple[str, ...] = ()
    # What a flag that takes no value stores: True for `store_true`, False for `store_false`.
    switch: bool | None = None
    # Declared by a class or read by the code, but not in Hydra's defaults.
    needs_plus: bool = False
    # A dependency defines it too, so it stays valid when this declaration is dropped.
    redeclared: bool = False
    # Of its help text, by which it is known again under another name.
    help_digest: str = ""


@dataclass(frozen=True, slots=True)
class OpenPart:
    """Keys under `prefix` (all keys, if it is empty) that the release does not list.

    `defined_by` names the dependency's class or function, and is empty for a free dict.
    """

    prefix: str
    defined_by: str = ""

    def covers(self, key: str) -> bool:
        return not self.prefix or key == self.prefix or key.startswith(f"{self.prefix}.")

    def is_known_to_define(self, key: str) -> bool:
        is_field = not self.prefix and key.removeprefix("--") in TRAINING_ARGUMENTS
        return is_field and self.defined_by.endswith("TrainingArguments")


@dataclass(frozen=True, slots=True)
class SchemaVariant:
    """How the keys change when `selector` is set to `value`.

    The selector is a Hydra group, `--config-name`, or the key that picks a member of a union.
    """

    selector: str
    value: str
    keys: Mapping[str, SchemaKey] = field(default_factory=dict)
    removed: tuple[str, ...] = ()
    open_parts: tuple[OpenPart, ...] = ()


@dataclass(frozen=True, slots=True)
class EntryPoint:
    """`name` is the module, the script's path or the class. `keys` are those of a bare start.

    `aliases` are its other names: console commands (`swift rlhf`), the trainer of a config class.
    """

    name: str
    kind: EntryKind
    path: str
    line: int
    loader: Loader
    unknown_keys: UnknownKeys
    keys: Mapping[str, SchemaKey] = field(default_factory=dict)
    open_parts: tuple[OpenPart, ...] = ()
    variants: tuple[SchemaVariant, ...] = ()
    aliases: tuple[str, ...] = ()

    def selected(self, settings: Mapping[str, str]) -> "EntryPoint":
        """This entry point with the variants that `settings` (key to typed value) choose.

        Where they name defaults that the release does not ship, nothing is known to need a `+`.
        """
        keys, open_parts = dict(self.keys), self.open_parts
        unmatched = {variant.selector for variant in self.variants} | _OTHER_DEFAULTS
        for variant in self.variants:
            typed = settings.get(variant.selector)
            if typed is not None and typed.removesuffix(".yaml") == variant.value:
                for name in variant.removed:
                    keys.pop(name, None)
                keys.update(variant.keys)
                open_parts += variant.open_parts
                unmatched.discard(variant.selector)
        unknown_keys = self.unknown_keys
        if unknown_keys is UnknownKeys.NEEDS_PLUS and not unmatched.isdisjoint(settings):
            unknown_keys = UnknownKeys.UNDETERMINED
            keys = {
                name: replace(key, needs_plus=False, required=False) for name, key in keys.items()
            }
        return replace(self, keys=keys, open_parts=open_parts, unknown_keys=unknown_keys)

    def key(self, typed: str) -> SchemaKey | None:
        """The key of that name, alias or negation."""
        by_alias = (key for key in self.keys.values() if typed in key.aliases + key.negations)
        return self.keys.get(typed) or next(by_alias, None)

    def ignores(self, typed: str) -> bool:
        """Whether it is known not to read that key. One added to an unread section is unread."""
        if key := self.key(typed):
            return key.read is False
        section = typed
        while section := section.rpartition(".")[0]:
            inside = [key for name, key in self.keys.items() if name.startswith(f"{section}.")]
            if inside:
                return all(key.read is False for key in inside)
        return False

    def open_part(self, typed: str) -> OpenPart | None:
        return next((part for part in self.open_parts if part.covers(typed)), None)


@dataclass(frozen=True, slots=True)
class Schema:
    """The entry points come most central first. `unread_files` could not be had or parsed."""

    entry_points: tuple[EntryPoint, ...] = ()
    unread_files: tuple[str, ...] = ()

    def entry_point(self, typed: str) -> EntryPoint | None:
        """By name, alias or path, as a user's script would spell it."""
        for entry in self.entry_points:
            if typed == entry.name or typed in entry.aliases:
                return entry
        path = typed if typed.endswith(".py") else f"{typed.replace('.', '/')}.py"
        runnable = [entry for entry in self.entry_points if entry.kind is not EntryKind.CLASS]
        by_path = [entry for entry in runnable if f"/{path}".endswith(f"/{entry.path}")]
        if by_path:
            return max(by_path, key=lambda entry: len(entry.path))
        # It may be typed from a folder inside the repository.
        inner = [entry for entry in runnable if entry.path.endswith(f"/{path.removeprefix('./')}")]
        return inner[0] if len(inner) == 1 and "/" in path else None
