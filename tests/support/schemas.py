"""Small schemas, built directly."""

from uptake.domain.schema import EntryKind, EntryPoint, Loader, Schema, SchemaKey, UnknownKeys


def key(name, default=None, path="trainer/config.py", line=1, **fields):
    return SchemaKey(name, path, line, default=default, **fields)


def entry_point(*keys, name="trainer.main", **fields):
    fields = {
        "kind": EntryKind.MODULE,
        "path": f"{name.replace('.', '/')}.py",
        "line": 1,
        "loader": Loader.DOTTED,
        "unknown_keys": UnknownKeys.REFUSED,
    } | fields
    return EntryPoint(name, keys={one.name: one for one in keys}, **fields)


def schema(*keys, **fields):
    return Schema((entry_point(*keys, **fields),))
