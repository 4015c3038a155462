"""Work out the whole key of an option, as a user types it in that framework."""

import json
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto

from uptake.domain.code import Option, OptionKind
from uptake.domain.vocabulary import Syntax, name_key
from uptake.matching.usage.trees import KeyUse, TreeIndex
from uptake.options.words import is_algorithmic, leaf, snake, words

ANY_VALUE = "<value>"
_EMPTY_WORDS = {"type", "mode", "name", "fn", "register"}
_SAME_VALUE_BONUS = 1000


class KeyStyle(Enum):
    FLAG = auto()  # --key value
    SWITCH = auto()  # --key
    OVERRIDE = auto()  # a.b=value
    CALL = auto()  # SomeConfig(key=value)
    YAML = auto()  # key: value
    TOML = auto()  # a.b = "value"


@dataclass(frozen=True, slots=True)
class TypedKey:
    text: str
    style: KeyStyle
    default: str | None = None
    owner: str = ""
    # How much the framework's own examples use it.
    weight: float = 1
    # From the schema: the entry points that take it, the first that reads it, and Hydra's `+`.
    entries: frozenset[str] = frozenset()
    reader: str = ""
    needs_plus: bool = False


def as_typed(key: TypedKey, value: str) -> str:
    """The text to copy. On a command line it is quoted, so that the shell passes it on as it is."""
    is_boolean = value.lower() in ("true", "false")
    is_plain = is_boolean or value == ANY_VALUE or bool(re.fullmatch(r"[-\d.e]+|\[.*\]", value))
    literal = value if is_plain else json.dumps(value)
    match key.style:
        case KeyStyle.SWITCH:
            return shlex.quote(key.text)
        case KeyStyle.FLAG:
            # A flag may take several words, but a list or a dict in brackets is one.
            is_one = value.startswith(("[", "{"))
            return shlex.join([key.text, *([value] if is_one else value.split())])
        case KeyStyle.CALL:
            return f"{key.owner}({key.text}={value.title() if is_boolean else literal})"
        case KeyStyle.TOML:
            return f"{key.text} = {literal}"
        case KeyStyle.YAML:
            return f"{key.text}: {value}"
    return shlex.quote(f"{'+' * key.needs_plus}{key.text}={value}")


def whole_key(tree: TreeIndex, option: Option, path: str = "") -> TypedKey | None:
    """None where the option is no key that a user can set, such as a local variable."""
    if option.kind in (OptionKind.ENTRY, OptionKind.MEMBER):
        return _key_of_registry(tree, option)
    if option.key.startswith("--"):
        style = KeyStyle.SWITCH if option.type == "switch" else KeyStyle.FLAG
        return TypedKey(option.key, style, option.default)
    if option.owner:
        return _key_of_field(tree, option)
    found = _key_of_chain(tree, option.key, option.value, option.default, path)
    # A local variable stands for the key that takes the same values.
    return found or (_key_of_registry(tree, option) if option.kind is OptionKind.BRANCH else None)


def is_called_in_python(tree: TreeIndex, owner: str) -> bool:
    """A config class that is handed to a trainer of the same name, as the examples do."""
    trainers = (owner.removesuffix("Config") + ending for ending in ("Trainer", "Learner"))
    has_trainer = any(trainer in tree.classes for trainer in trainers)
    return has_trainer and tree.is_set_up_in_python and owner not in tree.typed_as


def _key_of_field(tree: TreeIndex, field: Option) -> TypedKey:
    if is_called_in_python(tree, field.owner):
        # With no entry points to go by, the class that others build on is the main one.
        weight = 1 + (0 if tree.has_a_schema else len(tree.subclasses.get(field.owner, ())))
        return TypedKey(field.key, KeyStyle.CALL, field.default, field.owner, weight)
    if (
        field.key in ("type", "name")
        and field.default
        and name_key(field.default) in name_key(field.owner)
    ):
        # Each class of a union has its own tag as the default, so none is the default.
        field = field._replace(default=None)
    places = tree.places(field.owner)
    uses = _agreeing(tree.tallied(field.key), [place + field.key for place in places])
    if best := _commonest(uses, field.value):
        return _as_used(tree, best.key, uses, field.default)
    # No example sets it, so it goes where examples put the other fields of its class.
    beside = [
        use._replace(key=_with_leaf(use.key, field.key), value=use.value if use.config else "$")
        for sibling in tree.fields_of.get(field.owner, ())
        for use in _agreeing(tree.tallied(sibling.key), [p + sibling.key for p in places])
    ]
    if best := _commonest(beside, ""):
        return replace(_as_used(tree, best.key, beside, field.default), weight=0.1)
    key = max(places, key=lambda place: place.count(".")) + field.key
    return replace(_as_used(tree, key, tree.sample_uses, field.default), weight=0)


def _key_of_chain(
    tree: TreeIndex, chain: str, value: str, default: str | None, path: str = ""
) -> TypedKey | None:
    name = leaf(chain)
    declared = tree.declared.get(name, [])
    flags = [option for option in declared if option.kind is OptionKind.FLAG]
    if flags := [flag for flag in flags if _ends_alike(flag.key, chain)]:
        return whole_key(tree, flags[0])
    uses = _agreeing(tree.tallied(name), [chain])
    owners = {option.owner for option in declared}
    called = sorted(owner for owner in owners if is_called_in_python(tree, owner))
    if called:
        # Several trainers may share the key; the file and the value say whose it is.
        described = tree.of_kind[OptionKind.DOCUMENTED] + tree.of_kind[OptionKind.FIELD]
        takers = {
            option.owner for option in described if option.key == name and option.value == value
        }
        owner = min(
            called,
            key=lambda owner: (
                name_key(owner.removesuffix("Config")) not in name_key(path),
                owner not in takers,
            ),
        )
        return _key_of_field(tree, next(option for option in declared if option.owner == owner))
    if best := _commonest(uses, value):
        known = default or next((option.default for option in declared if len(owners) == 1), None)
        return _as_used(tree, best.key, uses, known)
    if "_" in name and declared:
        return whole_key(tree, declared[0]._replace(value=value))
    return None


def _key_of_registry(tree: TreeIndex, entry: Option) -> TypedKey | None:
    """The key that takes this registry's values: by its annotation, else by the examples."""
    if fields := tree.typed_as.get(entry.key):
        return _key_of_field(tree, fields[0]._replace(value=entry.value))
    if entry.key in tree.declared:
        return _key_of_chain(tree, entry.key, entry.value, None)
    values = {
        snake(sibling.value) for sibling in tree.of_kind[entry.kind] if sibling.key == entry.key
    }
    registry_words = {word[:3] for word in words(entry.key) if word not in _EMPTY_WORDS}
    takers: dict[str, list[KeyUse]] = defaultdict(list)
    for value in values:
        for use in tree.uses_of_value.get(value, ()):
            name = leaf(use.key)
            takers[name if "_" in name else ".".join(use.key.split(".")[-2:])].append(use)

    def fit(name: str) -> tuple[int, str]:
        shared_words = len(registry_words & {word[:3] for word in words(name)})
        return len({use.value for use in takers[name]}) + 2 * shared_words, name

    score, name = max(map(fit, filter(is_algorithmic, takers)), default=(0, ""))
    # A value of several words that an example gives a key is no coincidence.
    own = tree.uses_of_value.get(snake(entry.value), []) if "_" in entry.value else []
    best = _commonest(takers[name] if score > 1 else own, entry.value)
    return best and _key_of_chain(tree, best.key, entry.value, None)


def _ends_alike(flag: str, chain: str) -> bool:
    """Keys of one word must also agree in their container."""
    depth = 1 if "_" in leaf(chain) and "." not in chain else 2
    ours, theirs = ([leaf(part) for part in key.split(".")[-depth:]] for key in (flag, chain))
    return ours == theirs or ("_" in theirs[-1] and ours == theirs[-1:])


def _agreeing(uses: Iterable[KeyUse], keys: list[str]) -> list[KeyUse]:
    """The uses that name the same container as one of `keys`."""
    nested = {tuple(key.split(".")[-2:]) for key in keys if "." in key}
    if not nested:
        is_vague = "_" not in keys[0]
        return [use for use in uses if not (is_vague and "." in use.key)]
    return [use for use in uses if tuple(map(leaf, use.key.split(".")[-2:])) in nested]


def _commonest(uses: list[KeyUse], value: str) -> KeyUse | None:
    weights: dict[str, float] = defaultdict(float)
    for use in uses:
        weights[use.key] += (
            use.times * use.weight * (_SAME_VALUE_BONUS if value and use.value == value else 1)
        )
    in_examples = {use.key for use in uses if use.weight >= 1}
    # A file that is merged into a larger config holds only the end of the key.
    fragments = {
        key
        for key in weights
        for longer in weights
        if longer.endswith(f".{key}")
        and (key not in in_examples or weights[longer] >= weights[key])
    }
    whole = [use for use in uses if use.key not in fragments]
    return max(whole, key=lambda use: (weights[use.key], use.key), default=None)


def _with_leaf(key: str, name: str) -> str:
    prefix, dot, last = key.rpartition(".")
    if dot:
        return f"{prefix}.{name}"
    if not key.startswith("--"):
        return name
    return f"--{name.replace('_', '-') if '-' in last[2:] else name}"


def _as_used(tree: TreeIndex, key: str, uses: list[KeyUse], default: str | None) -> TypedKey:
    # A defaults file overrides the class that it fills.
    in_files = (use.value for use in uses if use.key == key and not use.config)
    default = next((value for value in in_files if "$" not in value), default)
    syntaxes = {use.config.syntax for use in uses if use.config and use.weight >= 1}
    style = KeyStyle.OVERRIDE
    if "." not in key and not key.startswith("--") and tree.is_set_up_by_flags:
        return TypedKey(f"--{key}", KeyStyle.FLAG, default)
    if key.startswith("--"):
        is_bare = all(not use.value for use in uses if use.key == key)
        style = (
            KeyStyle.SWITCH if is_bare and any(use.key == key for use in uses) else KeyStyle.FLAG
        )
    elif syntaxes == {Syntax.TOML}:
        style = KeyStyle.TOML
    elif syntaxes == {Syntax.YAML} and "." not in key:
        style = KeyStyle.YAML
    return TypedKey(
        key, style, default, weight=sum(use.times * use.weight for use in uses if use.key == key)
    )
