"""The registries that keys select from."""

import re
from collections import defaultdict
from collections.abc import Iterable

from uptake.domain.schema import SchemaKey
from uptake.schema.python.names import NameResolver

_REGISTRATION = re.compile(
    r"""([\w.]*)register(\w*)\(\s*(?:name=)?(?:["']([\w.+-]+)["']|([A-Z]\w*)\.([A-Z]\w*))"""
)
_NO_SUBJECT = frozenset({"registry", "register", "fn", "func", "function", "cls", "self"})

RegistryWords = frozenset[str]


def registries(
    resolver: NameResolver, paths: Iterable[str]
) -> dict[RegistryWords, list[str | None]]:
    """The names in each, by the words of its own name. None is a name that cannot be told."""
    found: dict[RegistryWords, list[str | None]] = defaultdict(list)
    for path in paths:
        for receiver, ending, name, enum, member in resolver.files.scanned(path, _registrations):
            # A bare `register` is named by its folder, and may have entries elsewhere.
            subject = _words(f"{receiver} {ending}")
            if not subject:
                subject = _words(path.rpartition("/")[0].rpartition("/")[2])
                found[subject].append(None)
            if enum:
                value = resolver.attribute(
                    resolver.lookup(enum, resolver.module_scope(path)), member
                )
                found[subject].append(value if isinstance(value, str) else None)
            else:
                found[subject].append(name)
    found.pop(frozenset(), None)
    return found


def selects_from(key: SchemaKey, subject: RegistryWords) -> bool:
    """Whether each word of the registry's name is, or abbreviates, a word of the key's end."""
    words = _words(" ".join(key.name.split(".")[-2:]))
    return all(
        any(other.startswith(word) or word.startswith(other) for other in words if len(other) > 2)
        for word in subject
    )


def _registrations(text: str) -> list[tuple[str, str, str, str, str]]:
    """A docstring's example is indented further than a decorator of the module is."""
    found = []
    position = text.find("register")
    while position >= 0:
        start = text.rfind("\n", 0, position) + 1
        start += text.startswith("@", start)
        if registration := _REGISTRATION.match(text, start):
            receiver, ending, name, enum, member = registration.groups("")
            found.append((receiver, ending, name, enum, member))
        position = text.find("register", position + 1)
    return found


def _words(name: str) -> RegistryWords:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)
    return frozenset(word.lower() for word in words) - _NO_SUBJECT
