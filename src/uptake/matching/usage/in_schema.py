"""Hold a key that was worked out from the code against the schema of its release."""

from dataclasses import replace

from uptake.checking.values import same_value, value_fault, written
from uptake.configs.records import GivenSetting, Notation
from uptake.domain.schema import EntryKind, EntryPoint, SchemaKey, UnknownKeys
from uptake.domain.vocabulary import Syntax
from uptake.matching.usage.keys import ANY_VALUE, KeyStyle, TypedKey
from uptake.matching.usage.trees import DeclaredKey, TreeIndex
from uptake.options.words import leaf, plain_key, words


def in_schema(
    tree: TreeIndex, key: TypedKey, value: str, path: str, is_choice: bool = False
) -> TypedKey | None:
    """The key as some entry point takes it with that value, or None where none does.

    `path` is the file in which the option was found.
    """
    if not tree.has_a_schema:
        return key
    namesakes = tree.schema_keys.get(leaf(key.text), [])
    if key.style is KeyStyle.CALL:
        own = [found for found in namesakes if found.entry.name == key.owner]
        is_listed = any(entry.name == key.owner for entry in tree.schema.entry_points)
        return key if not is_listed or any(_takes(found.key, value) for found in own) else None
    # Most entry points share their keys.
    distinct = {id(found.key): found.key for found in namesakes}
    taking = {identity for identity, declared in distinct.items() if _takes(declared, value)}
    takers = [found for found in namesakes if id(found.key) in taking]
    takers.sort(key=lambda found: found.key.read is False)
    same = [found for found in takers if plain_key(found.key.name) == plain_key(key.text)]
    is_a_tail = any(found.key.name.endswith(f".{key.text}") for found in takers)
    if not (same or is_a_tail) and _is_unlisted(tree, key):
        return key
    chosen = same or _respelled(tree, key, takers, path)
    # A variable or a registry has a name of its own, but the key that feeds it lists the value.
    fits = any(not found.key.choices or value in found.key.choices for found in chosen)
    if is_choice and not fits and (listing := tree.schema_choices.get(value)):
        said = set(words(key.text))
        best = max(listing, key=lambda found: len(said.intersection(words(found.key.name))))
        chosen, same = [found for found in listing if found.key.name == best.key.name], []
    if not chosen:
        return None
    entry, declared = chosen[0]
    key = replace(
        key,
        entries=frozenset(found.entry.name for found in chosen),
        reader=entry.path,
        needs_plus=declared.needs_plus,
    )
    default = written(declared.default, Notation.FIELD) if declared.default_is_known else None
    if same:
        # A config that is not loaded by default may have been taken for the defaults.
        is_right = not (key.default and default) or same_value(key.default or "", declared.default)
        return key if is_right or declared.switch is not None else replace(key, default=default)
    style = _style(entry, declared, key.style)
    return replace(key, text=declared.name, style=style, default=default, owner=entry.name)


def _takes(key: SchemaKey, value: str) -> bool:
    is_given = value != ANY_VALUE and not key.switch
    return not (is_given and value_fault(GivenSetting(key.name, value, 0), key))


def _is_unlisted(tree: TreeIndex, key: TypedKey) -> bool:
    """In an open part. Where the loader takes any key, only an example can vouch for one."""
    entries = tree.schema.entry_points
    parts = (part for entry in entries for part in entry.open_parts)
    prefixes = {part.prefix for part in parts if part.covers(key.text)}
    examples = [
        use.config
        for use in tree.tallied(leaf(key.text))
        if use.key == key.text and use.weight >= 1
    ]
    in_a_file = any(config and config.syntax is Syntax.YAML for config in examples)
    if in_a_file and entries[0].unknown_keys is not UnknownKeys.REFUSED:
        return True
    return any(prefixes) or bool(prefixes and examples)


def _respelled(
    tree: TreeIndex, key: TypedKey, takers: list[DeclaredKey], path: str
) -> list[DeclaredKey]:
    """The declared key that it stands for: one that ends alike, or is declared in its file."""
    ours = plain_key(key.text).split(".")
    typed = {plain_key(use.key) for use in tree.tallied(ours[-1]) if use.config}

    def likeness(found: DeclaredKey) -> tuple[int, bool, bool, int]:
        theirs = plain_key(found.key.name).split(".")
        pairs = zip(reversed(ours), reversed(theirs), strict=False)
        shared = next(
            (at for at, (a, b) in enumerate(pairs) if a != b), min(len(ours), len(theirs))
        )
        return shared, ".".join(theirs) in typed, found.key.path == path, -len(theirs)

    best = max(takers, key=likeness, default=None)
    # A key of one word means something only in its container.
    if best is None or not ("_" in ours[-1] or likeness(best)[0] > 1 or best.key.path == path):
        return []
    return [found for found in takers if found.key.name == best.key.name]


def _style(entry: EntryPoint, key: SchemaKey, before: KeyStyle) -> KeyStyle:
    if entry.kind is EntryKind.CLASS:
        return KeyStyle.CALL
    if key.name.startswith("--"):
        return KeyStyle.SWITCH if key.switch else KeyStyle.FLAG
    return KeyStyle.TOML if before is KeyStyle.TOML else KeyStyle.OVERRIDE
