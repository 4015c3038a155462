"""A YAML file of defaults, with the line of each value, as OmegaConf would load it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import yaml

from uptake.domain.schema import JsonValue

# An alias can repeat a node, and so make a small file hold any number of them.
MAX_NODES = 20_000
MAX_BRACKETS = 5_000
_PACKAGE = re.compile(rb"(?:\s*#.*\n)*?\s*#\s*@package\s+(\S+)")
# Unlike YAML 1.1, OmegaConf takes 1e-6 for a number.
_EXPONENT = re.compile(r"[-+]?[0-9][0-9_]*(?:\.[0-9_]*)?[eE][-+]?[0-9]+")
_SCALARS = yaml.constructor.SafeConstructor()


class YamlValue(NamedTuple):
    value: JsonValue
    path: str
    line: int


Section: TypeAlias = "dict[str, Section | YamlValue]"


@dataclass(frozen=True)
class DefaultsDocument:
    """`defaults` is its list of other files, and `package` its `# @package` header."""

    content: Section = field(default_factory=dict)
    defaults: list[YamlValue] = field(default_factory=list)
    package: str | None = None
    is_readable: bool = True


@dataclass(frozen=True)
class DocumentParser:
    """Equal for one path, so that it can key a cache."""

    path: str

    def __call__(self, content: bytes) -> DefaultsDocument:
        # The C parser recurses for each level of nesting, and has no limit of its own.
        if content.count(b"[") + content.count(b"{") + content.count(b"- -") > MAX_BRACKETS:
            return DefaultsDocument(is_readable=False)
        try:
            root = yaml.compose(content, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
            budget = iter(range(MAX_NODES))
            section = self._section(root, budget) if isinstance(root, yaml.MappingNode) else {}
        except (yaml.YAMLError, ValueError, RecursionError, StopIteration):
            return DefaultsDocument(is_readable=False)
        listed = section.pop("defaults", None)
        defaults = []
        if isinstance(listed, YamlValue):
            items = listed.value if isinstance(listed.value, list) else [listed.value]
            defaults = [listed._replace(value=item) for item in items]
        package = _PACKAGE.match(content)
        return DefaultsDocument(
            section, defaults, package[1].decode(errors="replace") if package else None
        )

    def _section(self, node: yaml.MappingNode, budget: Iterator[int]) -> Section:
        section: Section = {}
        for name, child in node.value:
            next(budget)
            if name.tag.endswith(":merge"):
                for source in child.value if isinstance(child, yaml.SequenceNode) else [child]:
                    if isinstance(source, yaml.MappingNode):
                        section = self._section(source, budget) | section
            elif isinstance(child, yaml.MappingNode) and child.value:
                section[str(name.value)] = self._section(child, budget)
            else:
                value = _plain(child, budget)
                section[str(name.value)] = YamlValue(value, self.path, name.start_mark.line + 1)
        return section


def _plain(node: yaml.Node, budget: Iterator[int]) -> JsonValue:
    next(budget)
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, budget) for item in node.value]
    if isinstance(node, yaml.MappingNode):
        return {str(name.value): _plain(item, budget) for name, item in node.value}
    assert isinstance(node, yaml.ScalarNode)
    kind, text = node.tag.rpartition(":")[2], str(node.value)
    if kind == "null":
        return None
    if kind == "bool":
        return text.lower() in ("true", "yes", "on")
    if kind == "int":
        return int(_SCALARS.construct_yaml_int(node))
    if kind == "float" or (not node.style and _EXPONENT.fullmatch(text)):
        number = float(_SCALARS.construct_yaml_float(node))
        return number if number - number == 0 else str(number)
    return text


def merged(base: Section, other: Section) -> Section:
    """Neither is changed."""
    result = dict(base)
    for name, child in other.items():
        earlier = result.get(name)
        if isinstance(earlier, dict) and isinstance(child, dict):
            result[name] = merged(earlier, child)
        elif (
            earlier is None
            or isinstance(child, dict)
            or child.value not in ("???", {})
            or (child.value == {} and not isinstance(earlier, dict))
        ):
            result[name] = child
    return result


def flattened(section: Section, prefix: str = "") -> dict[str, YamlValue]:
    values: dict[str, YamlValue] = {}
    for name, child in section.items():
        if isinstance(child, dict):
            values |= flattened(child, f"{prefix}{name}.")
        else:
            values[prefix + name] = child
    return values
