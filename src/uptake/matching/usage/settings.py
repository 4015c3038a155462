"""The settings that switch a method on in one tree."""

import json
import re
import shlex
from collections import Counter
from collections.abc import Sequence

from uptake.domain.code import OptionKind
from uptake.domain.usage import Setting
from uptake.domain.vocabulary import Tier
from uptake.matching.codebase import Site, Way
from uptake.matching.linking.forms import Form, Shape, is_switch
from uptake.matching.linking.links import Link, Rank, Rule
from uptake.matching.usage.keys import Key, Style, is_called_in_python, whole_key
from uptake.matching.usage.trees import Tree, Use
from uptake.options.configs.entries import MODULE_KEY
from uptake.options.words import leaf, snake

MAX_SETTINGS = 4
TRAINER_KEY = "trainer"
ANY_VALUE = "<value>"
# As a suggested value in the catalog: the import path of the method's function.
_FUNCTION_PATH = "function"
UNSET = {"none", "null", "", "0", "0.0", "-1", "false"}
_DEPRECATED = re.compile(r"deprecated", re.IGNORECASE)
_DECLARATIONS_FIRST = {OptionKind.FLAG: 0, OptionKind.FIELD: 0, OptionKind.DOCUMENTED: 1}


def settings_of(tree: Tree, linked: Sequence[tuple[Way, Link]]) -> list[tuple[Setting, Site]]:
    """The one that selects the method first."""
    functions = [site for (site, form), _ in linked if form.shape is Shape.FUNCTION]
    offers = []
    for (site, form), link in linked:
        if link.value == _FUNCTION_PATH:
            link = link._replace(value=_dotted(functions[0]) if functions else ANY_VALUE)
        setting, weight = _setting(tree, site, form, link)
        if setting:
            offers.append((_preference(tree, site, form, link, weight), setting, site, form))
    found: dict[tuple[str, str], tuple[Setting, Site]] = {}
    for _, setting, site, form in sorted(offers, key=lambda offer: offer[0]):
        if not found or _adds_to(tree, next(iter(found.values())), setting, site, form):
            # One value for a key, unless the values are variants of the method.
            variant = form.value if form.shape is Shape.CHOICE and form.is_selector else ""
            found.setdefault((leaf(setting.key), variant), (setting, site))
    return list(found.values())[:MAX_SETTINGS]


def _adds_to(
    tree: Tree, first: tuple[Setting, Site], setting: Setting, site: Site, form: Form
) -> bool:
    """Whether a setting is worth showing after the one that selects the method."""
    if form.shape is Shape.ENTRYPOINT:
        return not site.in_recipe_repository or first[1].in_recipe_repository
    if setting.value == ANY_VALUE or site.tier.rank > first[1].tier.rank:
        return False
    if form.shape is Shape.KEY and setting.value == "false" and first[1].span.option.value:
        # What is now one of several values was once a boolean.
        return setting.key != first[0].key and is_switch(site.span)
    if setting.value == first[0].value and form.shape is Shape.CHOICE:
        return any(use.key == setting.key for use in tree.uses_of_value.get(form.value, ()))
    return form.shape is not Shape.CLASS or first[0].key == MODULE_KEY


def _preference(
    tree: Tree, site: Site, form: Form, link: Link, weight: float
) -> tuple[float | str, ...]:
    option, rank = site.span.option, link.rank
    if form.shape is Shape.CLASS:
        is_the_way_in = is_called_in_python(tree, option.value.removesuffix("Trainer") + "Config")
        rank = Rank.NAMED_VALUE - 1 if is_the_way_in else Rank.RELATED + 10
    elif form.shape is Shape.FUNCTION:
        rank = max(rank, Rank.RELATED + 5)
    elif link.rule in (Rule.NOTE, Rule.COMMIT):
        rank = Rank.RELATED + 5
    elif weight == 0 or (weight < 1 and form.shape is Shape.KEY):
        rank += Rank.SPELLING
    rank += Rank.NAME_IN_VALUE * (site.tier.rank > Tier.CORE.rank) + site.tier.rank
    is_deprecated = bool(_DEPRECATED.search(option.note))
    kind = _DECLARATIONS_FIRST.get(option.kind, 2)
    return is_deprecated, rank, -weight, kind, len(site.span.path), site.span.path, site.span.line


def _setting(tree: Tree, site: Site, form: Form, link: Link) -> tuple[Setting | None, float]:
    """With how much the framework's examples use it."""
    option = site.span.option
    if form.shape is Shape.ENTRYPOINT:
        return _entrypoint(tree, site.span.path), 1
    if form.shape is Shape.CLASS:
        trainer = Setting(TRAINER_KEY, option.value, f"{option.value}(...)")
        return trainer if form.value.endswith(("trainer", "learner")) else None, 1
    if form.shape is Shape.FUNCTION:
        return _function(tree, site), 1
    is_container = not option.value and option.type.rstrip("]").endswith("Config")
    if not option.value and (switch := _switch_of_container(tree, option.key)):
        return Setting(switch, "true", as_typed(Key(switch, Style.OVERRIDE), "true")), 1
    if is_container or "@" in option.key or _is_local_to_a_recipe(tree, site, form):
        return None, 0
    if (key := whole_key(tree, option, site.span.path)) is None:
        return None, 0
    takes_no_boolean = (key.default or "true").lower() not in ("true", "false", "none", "null")
    if link.value in ("true", "false") and takes_no_boolean:
        return None, 0
    value = option.value or link.value or _some_value(tree, site, key)
    return Setting(key.text, value, as_typed(key, value), key.default), key.weight


def _switch_of_container(tree: Tree, container: str) -> str | None:
    """A group of keys is switched on by its `enable`."""
    ending = f".{leaf(container)}.enable"
    keys = Counter(use.key for use in tree.uses.get("enable", ()) if use.key.endswith(ending))
    return keys.most_common(1)[0][0] if keys else None


def _is_local_to_a_recipe(tree: Tree, site: Site, form: Form) -> bool:
    """A variable in a recipe is not the core key of the same name."""
    is_variable = site.span.option.kind is OptionKind.BRANCH and "." not in site.span.option.key
    return is_variable and bool(site.folders) and not _uses_near(tree, site, form.value)


def _uses_near(tree: Tree, site: Site, value: str) -> list[Use]:
    """The uses of a value: in the site's own recipe folder, if it has one."""
    folder = "".join(site.folders[:1])
    uses = tree.uses_of_value.get(value, ())
    return [
        use for use in uses if not folder or (use.config and use.config.path.startswith(folder))
    ]


def _dotted(function: Site) -> str:
    return f"{_module(function.span.path)}.{function.span.option.value}"


def _module(path: str) -> str:
    return path.removeprefix("src/").removesuffix(".py").replace("/", ".")


def _some_value(tree: Tree, site: Site, key: Key) -> str:
    if is_switch(site.span) or key.style is Style.SWITCH or _reads_as_a_switch(key):
        return "true"
    given = [use.value for use in tree.uses.get(leaf(key.text), ()) if use.key == key.text]
    values = Counter(
        value
        for value in [*given, key.default or ""]
        if value.lower() not in UNSET and "$" not in value
    )
    return values.most_common(1)[0][0] if values else ANY_VALUE


def _reads_as_a_switch(key: Key) -> bool:
    return key.default is None and leaf(key.text).startswith(("use_", "enable_"))


def _entrypoint(tree: Tree, path: str) -> Setting:
    module = _module(path)
    for use in tree.uses.get(MODULE_KEY, ()):
        if f".{use.value}".endswith(f".{module}"):
            return Setting(MODULE_KEY, use.value, f"python -m {use.value}")
    return Setting(MODULE_KEY, path, f"python {shlex.quote(path)}")


def _function(tree: Tree, site: Site) -> Setting | None:
    """A function is a setting where some key takes functions."""
    name = site.span.option.value
    for use in _uses_near(tree, site, snake(name)):
        style = Style.FLAG if use.key.startswith("--") else Style.OVERRIDE
        return Setting(use.key, use.value, as_typed(Key(use.key, style), use.value))
    is_reward = re.search("reward|punish|penalt", f"{site.span.path} {name}")
    if is_reward and tree.is_set_up_in_python and not site.folders:
        return Setting("reward_funcs", name, f"reward_funcs=[{name}(...)]")
    return None


def as_typed(key: Key, value: str) -> str:
    is_boolean = value.lower() in ("true", "false")
    is_plain = is_boolean or value == ANY_VALUE or bool(re.fullmatch(r"[-\d.e]+|\[.*\]", value))
    quoted = value if is_plain else json.dumps(value)
    match key.style:
        case Style.SWITCH:
            return key.text
        case Style.FLAG:
            return f"{key.text} {value}"
        case Style.CALL:
            return f"{key.owner}({key.text}={value.title() if is_boolean else quoted})"
        case Style.TOML:
            return f"{key.text} = {quoted}"
        case Style.YAML:
            return f"{key.text}: {value}"
    return f"{key.text}={value}"
