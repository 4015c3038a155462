"""The builtins and path functions that defaults and config paths are written with."""

import posixpath

from uptake.schema.python.values import UNKNOWN, CallSite, External, SourceClass

_PASSING_ON = frozenset(
    {"Path", "abspath", "realpath", "normpath", "fspath", "dataclass", "deepcopy", "copy"}
)
_EMPTY: dict[str, type] = {"list": list, "tuple": list, "set": list, "dict": dict, "str": str}
_TEXT_METHODS = frozenset({"replace", "lower", "upper", "strip", "lstrip", "rstrip", "split"})


def standard_call(function: External, site: CallSite) -> object:
    match function.last, site.arguments:
        case "dict", [] if "**" not in site.keywords:
            return dict(site.keywords)
        case name, [] if name in _EMPTY:
            return _EMPTY[name]()
        case "list" | "tuple" | "set" | "frozenset", [list() | dict() as items]:
            return list(items)
        case "sorted", [list() | dict() as items] if all(isinstance(item, str) for item in items):
            return sorted(items)
        case "str", [str() | int() as value]:
            return str(value)
        case "int" | "float" as name, [str() | int() | float() as value]:
            try:
                return int(value) if name == "int" else float(value)
            except (ValueError, OverflowError):
                return UNKNOWN
        case "dirname", [str(path)]:
            return posixpath.dirname(path)
        case "join" | "Path", [str(first), *rest] if all(isinstance(part, str) for part in rest):
            return posixpath.join(first, *map(str, rest))
        case name, [value] if name in _PASSING_ON:
            return value
        case "open", [str(path), *_]:
            return path
        case "cast", [_, value]:
            return value
        case "type", [_, list(bases), dict(members)]:
            fields = members.get("__annotations__")
            made = fields if isinstance(fields, dict) else {}
            line = site.scope.line(site.node)
            name = str(site.arguments[0]) if isinstance(site.arguments[0], str) else "?"
            return SourceClass(name, site.scope, line, bases=bases, made_fields=made)
    return UNKNOWN


def method_call(receiver: object, name: str, site: CallSite) -> object:
    """A method of a string, a path or a dict."""
    match receiver, name, site.arguments:
        case str(), "resolve" | "absolute" | "as_posix" | "expanduser" | "read_text" | "open", []:
            return receiver
        case str(text), _, arguments if name in _TEXT_METHODS and len(text) < 200:
            try:
                return getattr(text, name)(*arguments)
            except (TypeError, ValueError):
                return UNKNOWN
        case dict(entries), "keys", []:
            return list(entries)
        case dict(entries), "values", []:
            return list(entries.values())
        case dict(entries), "items", []:
            return [list(entry) for entry in entries.items()]
        case list(items), "append", [item]:
            items.append(item)
    return UNKNOWN
