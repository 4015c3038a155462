"""The keys of an argparse parser."""

import ast
from dataclasses import replace

from uptake.domain.schema import JsonValue, OpenPart, SchemaKey
from uptake.schema.class_keys import ClassKeys
from uptake.schema.key_sets import KeySet
from uptake.schema.python.declarations import MAX_EXPRESSION, help_digest
from uptake.schema.python.loaders import ArgumentParser
from uptake.schema.python.source import Statement
from uptake.schema.python.values import UNKNOWN, CallSite, External, Opaque, as_json

_SWITCHES = {"store_true": True, "store_false": False}
_CONVERTERS = {"int": int, "float": float, "str": str}


def parser_keys(parser: ArgumentParser, class_keys: ClassKeys) -> KeySet:
    found = KeySet(open_parts=[OpenPart("", name) for name in parser.shared_with])
    for config_class in parser.classes:
        found.add(class_keys.flags(config_class))
    for site in parser.flags:
        if not all(isinstance(name, str) for name in site.arguments):
            found.open_parts.append(OpenPart("", "flags with computed names"))
        elif key := _flag(site, class_keys):
            found.keys[key.name] = key
    by_destination = {f"--{name}": name for name in parser.defaults} | {
        str(site.arguments[-1]): name
        for site in parser.flags
        if site.arguments and (name := destination(site)) in parser.defaults
    }
    for flag, name in by_destination.items():
        if key := found.keys.get(flag):
            found.keys[flag] = _with_default(key, as_json(parser.defaults[name]))
    return found


def destination(site: CallSite) -> str:
    """The attribute under which the code finds a flag's value."""
    name = site.keywords.get("dest") or next(iter(_names(site)), "")
    return str(name).lstrip("-").replace("-", "_")


def _names(site: CallSite) -> list[str]:
    names = [name for name in site.arguments if isinstance(name, str)]
    return sorted(names, key=lambda name: not name.startswith("--"))


def _flag(site: CallSite, class_keys: ClassKeys) -> SchemaKey | None:
    names, settings = _names(site), site.keywords
    action = settings.get("action")
    if not names or action in ("help", "version"):
        return None
    switch = _SWITCHES.get(action) if isinstance(action, str) else None
    is_negatable = isinstance(action, External) and action.last == "BooleanOptionalAction"
    converter = settings.get("type", External("str"))
    type_name = converter.last if isinstance(converter, External) else ""
    default = as_json(settings.get("default", None if switch is None else not switch))
    if isinstance(default, str) and type_name in _CONVERTERS:
        try:
            default = as_json(_CONVERTERS[type_name](default))
        except ValueError:
            default = UNKNOWN
    is_plain = type_name in _CONVERTERS and action in (None, "store", "append", "extend")
    type_name = type_name if is_plain else "bool" if switch is not None or is_negatable else ""
    if type_name and (settings.get("nargs", "?") != "?" or action == "append"):
        type_name = f"list[{type_name}]"
    choices = as_json(class_keys.reader.tracer.iterated(settings.get("choices")))
    listed = tuple(choices) if isinstance(choices, list) else ()
    # A helper that first looks among the parser's flags only gives a dependency's a new default.
    helper = site.scope.function.definition if site.scope.function else None
    is_redeclared = isinstance(helper, Statement) and "._actions" in helper.text
    if (is_redeclared and switch is None) or "**" in settings:
        default = default if "default" in settings else UNKNOWN
    nodes = {word.arg: word.value for word in site.node.keywords}
    node = nodes.get("default")
    is_positional = not names[0].startswith("-")
    is_required = settings.get("required") is True or (
        is_positional and settings.get("nargs") not in ("?", "*")
    )
    return SchemaKey(
        names[0],
        *site.origin,
        type=type_name,
        type_is_enforced=is_plain and not is_redeclared,
        default_expression=ast.unparse(node)[:MAX_EXPRESSION]
        if node and default is UNKNOWN
        else "",
        choices=listed,
        choices_are_closed=bool(listed) and (is_plain or "type" not in settings),
        default=None if isinstance(default, Opaque) else default,
        default_is_known=not (is_required or default is UNKNOWN),
        required=is_required,
        aliases=tuple(names[1:]),
        negations=tuple(f"--no-{name[2:]}" for name in names if is_negatable),
        switch=True if is_negatable else switch,
        read=True,
        redeclared=is_redeclared,
        help_digest=help_digest(nodes.get("help")),
    )


def _with_default(key: SchemaKey, default: "JsonValue | Opaque") -> SchemaKey:
    if isinstance(default, Opaque):
        return replace(key, default=None, default_is_known=False)
    return replace(key, default=default, default_is_known=True, required=False)
