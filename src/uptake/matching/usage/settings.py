"""The settings that switch a method on in one tree."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

from uptake.configs.scanning.entries import MODULE_KEY
from uptake.domain.code import Option, OptionKind
from uptake.domain.usage import Setting
from uptake.domain.vocabulary import Syntax, Tier
from uptake.matching.codebase import OptionOccurrence
from uptake.matching.linking.links import LinkedOption, MethodLink, Rank, Rule
from uptake.matching.linking.signatures import Shape, is_switch
from uptake.matching.usage.in_schema import in_schema
from uptake.matching.usage.keys import (
    ANY_VALUE,
    KeyStyle,
    TypedKey,
    as_typed,
    is_called_in_python,
    whole_key,
)
from uptake.matching.usage.runnables import (
    group_setting,
    module_of,
    plug_in_setting,
    script_setting,
    uses_near,
)
from uptake.matching.usage.trees import TreeIndex
from uptake.options.paths import tier_of
from uptake.options.words import SWITCH_WORDS, leaf

MAX_SETTINGS = 4
TRAINER_KEY = "trainer"
# As a suggested value in the catalog: the import path of the method's function.
_FUNCTION_PATH = "function"
UNSET = {"none", "null", "", "0", "0.0", "-1", "false"}
_TRAINER = re.compile(r"(?:Trainer|Learner)$")
_DEPRECATED = re.compile(r"deprecated", re.IGNORECASE)
_DECLARATIONS_FIRST = {OptionKind.FLAG: 0, OptionKind.FIELD: 0, OptionKind.DOCUMENTED: 1}


class CandidateSetting(NamedTuple):
    """`key` is None for a trainer, a script or a function."""

    setting: Setting
    occurrence: OptionOccurrence
    key: TypedKey | None = None
    # The entry points that take it, where the schema says.
    entries: frozenset[str] = frozenset()


def settings_of(tree: TreeIndex, linked: Sequence[LinkedOption]) -> list[CandidateSetting]:
    """The one that selects the method first."""
    functions = [found for found, _ in linked if found.signature.shape is Shape.FUNCTION]
    candidates = []
    for occurrence, link in linked:
        if link.value == _FUNCTION_PATH:
            link = link._replace(value=_dotted(functions[0]) if functions else ANY_VALUE)
        if candidate := _candidate(tree, occurrence, link):
            candidates.append((_preference(tree, candidate, link), candidate))
    found: dict[tuple[str, str], CandidateSetting] = {}
    for _, candidate in sorted(candidates, key=itemgetter(0)):
        if not found or _adds_to(tree, next(iter(found.values())), candidate):
            # One value for a key, unless the values are variants of the method.
            signature = candidate.occurrence.signature
            variant = signature.value if signature.is_selector else ""
            found.setdefault((leaf(candidate.setting.key), variant), candidate)
    shown = list(found.values())
    # A key that only a recipe reads does nothing with any other entry point.
    if shown and (key := shown[0].key) and key.reader and (MODULE_KEY, "") not in found:
        first = shown[0].occurrence
        is_a_recipes = first.tier is Tier.RECIPE or tree.unread_key(first.option)
        if is_a_recipes and tier_of(key.reader) is Tier.RECIPE:
            shown.insert(1, CandidateSetting(script_setting(tree, key.reader), first))
    return shown[:MAX_SETTINGS]


def _adds_to(tree: TreeIndex, first: CandidateSetting, candidate: CandidateSetting) -> bool:
    """Whether a setting is worth showing after the one that selects the method."""
    setting, occurrence, _, entries = candidate
    signature = occurrence.signature
    if entries and first.entries and entries.isdisjoint(first.entries):
        return False
    if signature.shape is Shape.ENTRYPOINT:
        return not occurrence.in_recipe_repository or first.occurrence.in_recipe_repository
    if setting.value == ANY_VALUE or occurrence.tier.rank > first.occurrence.tier.rank:
        return False
    if signature.shape is Shape.KEY and setting.value == "false" and first.occurrence.option.value:
        # What is now one of several values was once a boolean.
        return setting.key != first.setting.key and is_switch(occurrence.span)
    if setting.value == first.setting.value and signature.shape is Shape.CHOICE:
        return any(use.key == setting.key for use in tree.uses_of_value.get(signature.value, ()))
    return setting.key != TRAINER_KEY or first.setting.key == MODULE_KEY


def _preference(
    tree: TreeIndex, candidate: CandidateSetting, link: MethodLink
) -> tuple[float | str, ...]:
    setting, occurrence, key, _ = candidate
    option, shape, rank = occurrence.option, occurrence.signature.shape, link.rank
    weight = key.weight if key else 1
    if shape is Shape.CLASS:
        is_the_way_in = is_called_in_python(tree, _TRAINER.sub("Config", option.value))
        rank = Rank.NAMED_VALUE - 1 if is_the_way_in else Rank.RELATED + 10
    elif shape is Shape.FUNCTION:
        rank = max(rank, Rank.RELATED + 5)
    elif link.rule in (Rule.NOTE, Rule.COMMIT):
        rank = Rank.RELATED + 5
    elif rank == Rank.COMMON_NAME_AS_VALUE and setting.value == setting.default:
        # Typing it would change nothing.
        rank = Rank.NAME_IN_KEY
    elif weight == 0 or (weight < 1 and shape is Shape.KEY):
        rank += Rank.SPELLING
    rank += Rank.NAME_IN_VALUE * (occurrence.tier.rank > Tier.CORE.rank) + occurrence.tier.rank
    is_deprecated = bool(_DEPRECATED.search(option.note))
    kind, span = _DECLARATIONS_FIRST.get(option.kind, 2), occurrence.span
    return is_deprecated, rank, -weight, kind, len(span.path), span.path, span.line


def _candidate(
    tree: TreeIndex, occurrence: OptionOccurrence, link: MethodLink
) -> CandidateSetting | None:
    option, shape, path = occurrence.option, occurrence.signature.shape, occurrence.span.path
    if shape is Shape.ENTRYPOINT:
        # The schema knows where a recipe repository lies in the main one.
        entry = tree.schema.entry_point(path)
        setting = script_setting(tree, entry.path if entry else path)
        return CandidateSetting(setting, occurrence, None, frozenset([entry.name] if entry else []))
    if shape is Shape.CLASS and _TRAINER.search(option.value):
        return CandidateSetting(
            Setting(TRAINER_KEY, option.value, f"{option.value}(...)"), occurrence
        )
    if (is_file := link.rule is Rule.CONFIG_FILE) or shape in (Shape.CLASS, Shape.FUNCTION):
        named = group_setting(tree, path) if is_file else plug_in_setting(tree, occurrence)
        return CandidateSetting(named, occurrence) if named else None
    is_container = not option.value and option.type.rstrip("]").endswith("Config")
    key: TypedKey | None
    if not option.value and (switch := _switch_of_container(tree, option.key)):
        key, value = TypedKey(switch, KeyStyle.OVERRIDE), "true"
    elif is_container or "@" in option.key or _is_local_to_a_recipe(tree, occurrence):
        return None
    elif key := whole_key(tree, option, path) or _unplaced(tree, option):
        takes_no_boolean = (key.default or "true").lower() not in ("true", "false", "none", "null")
        if link.value in ("true", "false") and takes_no_boolean:
            return None
        value = option.value or link.value or _some_value(tree, occurrence, key)
    is_choice = bool(option.value) and link.rule is not Rule.FOLDER
    if not key or not (key := in_schema(tree, key, value, path, is_choice)):
        return None
    if key.style is KeyStyle.OVERRIDE and tree.commonest_syntax is Syntax.TOML:
        key = replace(key, style=KeyStyle.TOML)
    setting = Setting(key.text, value, as_typed(key, value), key.default)
    return CandidateSetting(setting, occurrence, key, key.entries)


def _unplaced(tree: TreeIndex, option: Option) -> TypedKey | None:
    """The schema may know the place of a key that no example sets."""
    return TypedKey(option.key, KeyStyle.OVERRIDE, weight=0) if tree.has_a_schema else None


def _switch_of_container(tree: TreeIndex, container: str) -> str | None:
    """A group of keys is switched on by its `enable`."""
    ending = f".{leaf(container)}.enable"
    keys = Counter(use.key for use in tree.uses.get("enable", ()) if use.key.endswith(ending))
    return keys.most_common(1)[0][0] if keys else None


def _is_local_to_a_recipe(tree: TreeIndex, occurrence: OptionOccurrence) -> bool:
    """A variable in a recipe is not the core key of the same name."""
    is_variable = occurrence.option.kind is OptionKind.BRANCH and "." not in occurrence.option.key
    value = occurrence.signature.value
    return is_variable and bool(occurrence.folders) and not uses_near(tree, occurrence, value)


def _dotted(function: OptionOccurrence) -> str:
    return f"{module_of(function.span.path)}.{function.span.option.value}"


def _some_value(tree: TreeIndex, occurrence: OptionOccurrence, key: TypedKey) -> str:
    if is_switch(occurrence.span) or key.style is KeyStyle.SWITCH or _reads_as_a_switch(key):
        return "true"
    if occurrence.option.key == "type" and occurrence.option.default:
        # The tag of a class in a union.
        return occurrence.option.default
    given = [use.value for use in tree.uses.get(leaf(key.text), ()) if use.key == key.text]
    values = Counter(
        value
        for value in [*given, key.default or ""]
        if value.lower() not in UNSET and "$" not in value
    )
    return values.most_common(1)[0][0] if values else ANY_VALUE


def _reads_as_a_switch(key: TypedKey) -> bool:
    return key.default is None and leaf(key.text).partition("_")[0] in SWITCH_WORDS
