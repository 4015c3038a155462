"""How a user names code to be run: a script, a config group's file, or a plug-in."""

import re
import shlex
from pathlib import PurePosixPath

from uptake.configs.scanning.entries import MODULE_KEY
from uptake.domain.code import OptionKind
from uptake.domain.usage import Setting
from uptake.matching.codebase import OptionOccurrence
from uptake.matching.usage.in_schema import in_schema
from uptake.matching.usage.keys import KeyStyle, TypedKey, as_typed, whole_key
from uptake.matching.usage.trees import KeyUse, TreeIndex
from uptake.options.words import snake


def module_of(path: str) -> str:
    return path.removeprefix("src/").removesuffix(".py").replace("/", ".")


def script_setting(tree: TreeIndex, path: str) -> Setting:
    """As a module where the examples start it, or its package's others, with `-m`."""
    module, started = module_of(path), [use.value for use in tree.uses.get(MODULE_KEY, ())]
    names = [name for name in started if f".{name}".endswith(f".{module}")]
    if names or any(name.startswith(f"{module.partition('.')[0]}.") for name in started):
        name = [*names, module][0]
        return Setting(MODULE_KEY, name, shlex.join(["python", "-m", name]))
    return Setting(MODULE_KEY, path, shlex.join(["python", path]))


def group_setting(tree: TreeIndex, path: str) -> Setting | None:
    """A file of a Hydra group is chosen by its name."""
    file = PurePosixPath(path)
    for variant in (variant for entry in tree.schema.entry_points for variant in entry.variants):
        if variant.value == file.stem and variant.selector.split("/")[-1] == file.parent.name:
            text = as_typed(TypedKey(variant.selector, KeyStyle.OVERRIDE), variant.value)
            return Setting(variant.selector, variant.value, text)
    return None


def plug_in_setting(tree: TreeIndex, occurrence: OptionOccurrence) -> Setting | None:
    """A function or class is a setting where some key takes it, by its path or registered name."""
    name, path = occurrence.option.value, occurrence.span.path
    is_function = occurrence.option.kind is OptionKind.FUNCTION
    takers: list[tuple[TypedKey | None, str]] = []
    for use in uses_near(tree, occurrence, snake(name)):
        is_its_path = f".{use.value}".endswith(f".{PurePosixPath(path).stem}.{name}")
        if (is_its_path and not name.endswith("Config")) or (is_function and "." not in use.value):
            style = KeyStyle.FLAG if use.key.startswith("--") else KeyStyle.OVERRIDE
            takers.append((TypedKey(use.key, style), use.value))
    entries = () if is_function else tree.of_kind[OptionKind.ENTRY]
    takers += [(whole_key(tree, entry), entry.value) for entry in entries if entry.owner == name]
    for key, value in takers:
        if key and (key := in_schema(tree, key, value, path)):
            return Setting(key.text, value, as_typed(key, value))
    is_reward = is_function and re.search("reward|punish|penalt", f"{path} {name}")
    if is_reward and (argument := tree.reward_argument) and not occurrence.folders:
        return Setting(argument, name, f"{argument}=[{name}(...)]")
    return None


def uses_near(tree: TreeIndex, occurrence: OptionOccurrence, value: str) -> list[KeyUse]:
    """The uses of a value: in the occurrence's own recipe folder, if it has one."""
    folder, uses = "".join(occurrence.folders[:1]), tree.uses_of_value.get(value, ())
    return [use for use in uses if (use.config.path if use.config else "").startswith(folder)]
