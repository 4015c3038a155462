"""The settings that switch a method on in one tree."""

import json
import re
import shlex
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from uptake.configs.scanning.entries import MODULE_KEY
from uptake.domain.code import OptionKind
from uptake.domain.usage import Setting
from uptake.domain.vocabulary import Tier
from uptake.matching.codebase import OptionOccurrence
from uptake.matching.linking.links import LinkedOption, MethodLink, Rank, Rule
from uptake.matching.linking.signatures import Shape, is_switch
from uptake.matching.usage.keys import KeyStyle, TypedKey, is_called_in_python, whole_key
from uptake.matching.usage.trees import KeyUse, TreeIndex
from uptake.options.words import SWITCH_WORDS, leaf, snake

MAX_SETTINGS = 4
TRAINER_KEY = "trainer"
ANY_VALUE = "<value>"
# As a suggested value in the catalog: the import path of the method's function.
_FUNCTION_PATH = "function"
UNSET = {"none", "null", "", "0", "0.0", "-1", "false"}
_DEPRECATED = re.compile(r"deprecated", re.IGNORECASE)
_DECLARATIONS_FIRST = {OptionKind.FLAG: 0, OptionKind.FIELD: 0, OptionKind.DOCUMENTED: 1}


class Offer(NamedTuple):
    setting: Setting
    occurrence: OptionOccurrence


def settings_of(tree: TreeIndex, linked: Sequence[LinkedOption]) -> list[Offer]:
    """The one that selects the method first."""
    functions = [
        occurrence for occurrence, _ in linked if occurrence.signature.shape is Shape.FUNCTION
    ]
    offers = []
    for occurrence, link in linked:
        if link.value == _FUNCTION_PATH:
            link = link._replace(value=_dotted(functions[0]) if functions else ANY_VALUE)
        setting, weight = _setting(tree, occurrence, link)
        if setting:
            offers.append((_preference(tree, occurrence, link, weight), setting, occurrence))
    found: dict[tuple[str, str], Offer] = {}
    for _, setting, occurrence in sorted(offers, key=lambda offer: offer[0]):
        if not found or _adds_to(tree, next(iter(found.values())), setting, occurrence):
            # One value for a key, unless the values are variants of the method.
            signature = occurrence.signature
            variant = (
                signature.value if signature.shape is Shape.CHOICE and signature.is_selector else ""
            )
            found.setdefault((leaf(setting.key), variant), Offer(setting, occurrence))
    return list(found.values())[:MAX_SETTINGS]


def _adds_to(tree: TreeIndex, first: Offer, setting: Setting, occurrence: OptionOccurrence) -> bool:
    """Whether a setting is worth showing after the one that selects the method."""
    signature = occurrence.signature
    if signature.shape is Shape.ENTRYPOINT:
        return not occurrence.in_recipe_repository or first.occurrence.in_recipe_repository
    if setting.value == ANY_VALUE or occurrence.tier.rank > first.occurrence.tier.rank:
        return False
    if (
        signature.shape is Shape.KEY
        and setting.value == "false"
        and first.occurrence.span.option.value
    ):
        # What is now one of several values was once a boolean.
        return setting.key != first.setting.key and is_switch(occurrence.span)
    if setting.value == first.setting.value and signature.shape is Shape.CHOICE:
        return any(use.key == setting.key for use in tree.uses_of_value.get(signature.value, ()))
    return signature.shape is not Shape.CLASS or first.setting.key == MODULE_KEY


def _preference(
    tree: TreeIndex, occurrence: OptionOccurrence, link: MethodLink, weight: float
) -> tuple[float | str, ...]:
    option, signature, rank = occurrence.option, occurrence.signature, link.rank
    if signature.shape is Shape.CLASS:
        is_the_way_in = is_called_in_python(tree, option.value.removesuffix("Trainer") + "Config")
        rank = Rank.NAMED_VALUE - 1 if is_the_way_in else Rank.RELATED + 10
    elif signature.shape is Shape.FUNCTION:
        rank = max(rank, Rank.RELATED + 5)
    elif link.rule in (Rule.NOTE, Rule.COMMIT):
        rank = Rank.RELATED + 5
    elif weight == 0 or (weight < 1 and signature.shape is Shape.KEY):
        rank += Rank.SPELLING
    rank += Rank.NAME_IN_VALUE * (occurrence.tier.rank > Tier.CORE.rank) + occurrence.tier.rank
    is_deprecated = bool(_DEPRECATED.search(option.note))
    kind = _DECLARATIONS_FIRST.get(option.kind, 2)
    return (
        is_deprecated,
        rank,
        -weight,
        kind,
        len(occurrence.span.path),
        occurrence.span.path,
        occurrence.span.line,
    )


def _setting(
    tree: TreeIndex, occurrence: OptionOccurrence, link: MethodLink
) -> tuple[Setting | None, float]:
    """With how much the framework's examples use it."""
    option, signature = occurrence.option, occurrence.signature
    if signature.shape is Shape.ENTRYPOINT:
        return _entrypoint(tree, occurrence.span.path), 1
    if signature.shape is Shape.CLASS:
        trainer = Setting(TRAINER_KEY, option.value, f"{option.value}(...)")
        return trainer if signature.value.endswith(("trainer", "learner")) else None, 1
    if signature.shape is Shape.FUNCTION:
        return _function(tree, occurrence), 1
    is_container = not option.value and option.type.rstrip("]").endswith("Config")
    if not option.value and (switch := _switch_of_container(tree, option.key)):
        return Setting(switch, "true", as_typed(TypedKey(switch, KeyStyle.OVERRIDE), "true")), 1
    if is_container or "@" in option.key or _is_local_to_a_recipe(tree, occurrence):
        return None, 0
    if (key := whole_key(tree, option, occurrence.span.path)) is None:
        return None, 0
    takes_no_boolean = (key.default or "true").lower() not in ("true", "false", "none", "null")
    if link.value in ("true", "false") and takes_no_boolean:
        return None, 0
    value = option.value or link.value or _some_value(tree, occurrence, key)
    return Setting(key.text, value, as_typed(key, value), key.default), key.weight


def _switch_of_container(tree: TreeIndex, container: str) -> str | None:
    """A group of keys is switched on by its `enable`."""
    ending = f".{leaf(container)}.enable"
    keys = Counter(use.key for use in tree.uses.get("enable", ()) if use.key.endswith(ending))
    return keys.most_common(1)[0][0] if keys else None


def _is_local_to_a_recipe(tree: TreeIndex, occurrence: OptionOccurrence) -> bool:
    """A variable in a recipe is not the core key of the same name."""
    is_variable = occurrence.option.kind is OptionKind.BRANCH and "." not in occurrence.option.key
    return (
        is_variable
        and bool(occurrence.folders)
        and not _uses_near(tree, occurrence, occurrence.signature.value)
    )


def _uses_near(tree: TreeIndex, occurrence: OptionOccurrence, value: str) -> list[KeyUse]:
    """The uses of a value: in the occurrence's own recipe folder, if it has one."""
    folder = "".join(occurrence.folders[:1])
    uses = tree.uses_of_value.get(value, ())
    return [
        use for use in uses if not folder or (use.config and use.config.path.startswith(folder))
    ]


def _dotted(function: OptionOccurrence) -> str:
    return f"{_module(function.span.path)}.{function.span.option.value}"


def _module(path: str) -> str:
    return path.removeprefix("src/").removesuffix(".py").replace("/", ".")


def _some_value(tree: TreeIndex, occurrence: OptionOccurrence, key: TypedKey) -> str:
    if is_switch(occurrence.span) or key.style is KeyStyle.SWITCH or _reads_as_a_switch(key):
        return "true"
    given = [use.value for use in tree.uses.get(leaf(key.text), ()) if use.key == key.text]
    values = Counter(
        value
        for value in [*given, key.default or ""]
        if value.lower() not in UNSET and "$" not in value
    )
    return values.most_common(1)[0][0] if values else ANY_VALUE


def _reads_as_a_switch(key: TypedKey) -> bool:
    return key.default is None and leaf(key.text).partition("_")[0] in SWITCH_WORDS


def _entrypoint(tree: TreeIndex, path: str) -> Setting:
    module = _module(path)
    for use in tree.uses.get(MODULE_KEY, ()):
        if f".{use.value}".endswith(f".{module}"):
            return Setting(MODULE_KEY, use.value, f"python -m {use.value}")
    return Setting(MODULE_KEY, path, f"python {shlex.quote(path)}")


def _function(tree: TreeIndex, occurrence: OptionOccurrence) -> Setting | None:
    """A function is a setting where some key takes functions."""
    name = occurrence.option.value
    for use in _uses_near(tree, occurrence, snake(name)):
        style = KeyStyle.FLAG if use.key.startswith("--") else KeyStyle.OVERRIDE
        return Setting(use.key, use.value, as_typed(TypedKey(use.key, style), use.value))
    is_reward = re.search("reward|punish|penalt", f"{occurrence.span.path} {name}")
    if is_reward and tree.is_set_up_in_python and not occurrence.folders:
        return Setting("reward_funcs", name, f"reward_funcs=[{name}(...)]")
    return None


def as_typed(key: TypedKey, value: str) -> str:
    is_boolean = value.lower() in ("true", "false")
    is_plain = is_boolean or value == ANY_VALUE or bool(re.fullmatch(r"[-\d.e]+|\[.*\]", value))
    quoted = value if is_plain else json.dumps(value)
    match key.style:
        case KeyStyle.SWITCH:
            return key.text
        case KeyStyle.FLAG:
            return f"{key.text} {value}"
        case KeyStyle.CALL:
            return f"{key.owner}({key.text}={value.title() if is_boolean else quoted})"
        case KeyStyle.TOML:
            return f"{key.text} = {quoted}"
        case KeyStyle.YAML:
            return f"{key.text}: {value}"
    return f"{key.text}={value}"
