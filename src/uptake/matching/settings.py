"""The settings that switch a method on in one tree, and the framework's own example."""

import json
import re
import shlex
from collections import Counter
from collections.abc import Sequence

from uptake.domain.code import ConfigSpan, OptionKind, Syntax
from uptake.domain.findings import Example, Setting
from uptake.domain.vocabulary import Tier, name_key
from uptake.matching.codebase import Site, Way
from uptake.matching.forms import Form, Shape, is_switch
from uptake.matching.keys import Key, Style, is_called_in_python, whole_key
from uptake.matching.links import Link, Rank
from uptake.matching.trees import Tree
from uptake.options.configs.entries import MODULE_KEY
from uptake.options.paths import Role, role_of
from uptake.options.words import leaf, snake, words

MAX_SETTINGS = 4
MAX_COMPANIONS = 8
TRAINER_KEY = "trainer"
ANY_VALUE = "<value>"
# As a suggested value in the catalog: the import path of the method's function.
_FUNCTION_PATH = "function"
_UNSET = {"none", "null", "", "0", "0.0", "-1", "false"}
_DEPRECATED = re.compile(r"deprecated", re.IGNORECASE)
_COMPANION_WORDS = ("clip", "eps", "epsilon", "estimator", "loss", "tau", "beta", "kl", "replay")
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
        if not (found and setting.value == ANY_VALUE):
            # One value for a key, unless the values are variants of the method.
            variant = form.value if form.shape is Shape.CHOICE and form.is_selector else ""
            found.setdefault((leaf(setting.key), variant), (setting, site))
    return list(found.values())[:MAX_SETTINGS]


def _preference(
    tree: Tree, site: Site, form: Form, link: Link, weight: float
) -> tuple[float | str, ...]:
    option, rank = site.span.option, link.rank
    if form.shape is Shape.CLASS:
        is_the_way_in = is_called_in_python(tree, option.value.removesuffix("Trainer") + "Config")
        rank = Rank.NAMED_VALUE - 1 if is_the_way_in else Rank.RELATED + 10
    elif form.shape is Shape.FUNCTION:
        rank = max(rank, Rank.RELATED + 5)
    elif weight == 0:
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
    if is_container or "@" in option.key or (key := whole_key(tree, option)) is None:
        return None, 0
    takes_no_boolean = (key.default or "true").lower() not in ("true", "false", "none", "null")
    if link.value in ("true", "false") and takes_no_boolean:
        return None, 0
    value = option.value or link.value or _some_value(tree, site, key)
    return Setting(key.text, value, as_typed(key, value), key.default), key.weight


def _dotted(function: Site) -> str:
    return f"{_module(function.span.path)}.{function.span.option.value}"


def _module(path: str) -> str:
    return path.removeprefix("src/").removesuffix(".py").replace("/", ".")


def _some_value(tree: Tree, site: Site, key: Key) -> str:
    if is_switch(site.span) or _reads_as_a_switch(key):
        return "true"
    given = [use.value for use in tree.uses.get(leaf(key.text), ()) if "$" not in use.value]
    values = Counter(value for value in [*given, key.default or ""] if value.lower() not in _UNSET)
    return values.most_common(1)[0][0] if values else ANY_VALUE


def _reads_as_a_switch(key: Key) -> bool:
    return key.style is Style.SWITCH or leaf(key.text).startswith(("use_", "enable_"))


def _entrypoint(tree: Tree, path: str) -> Setting:
    module = _module(path)
    for use in tree.uses.get(MODULE_KEY, ()):
        if f".{use.value}".endswith(f".{module}"):
            return Setting(MODULE_KEY, use.value, f"python -m {use.value}")
    return Setting(MODULE_KEY, path, f"python {shlex.quote(path)}")


def _function(tree: Tree, site: Site) -> Setting | None:
    """A function is a setting where some key takes functions."""
    name = site.span.option.value
    for use in tree.uses_of_value.get(snake(name), ()):
        style = Style.FLAG if use.key.startswith("--") else Style.OVERRIDE
        return Setting(use.key, use.value, as_typed(Key(use.key, style), use.value))
    is_reward = re.search("reward|punish|penalt", f"{site.span.path} {name}")
    if is_reward and "reward_funcs" in tree.uses:
        return Setting("reward_funcs", name, f"reward_funcs=[{name}(...)]")
    return None


def as_typed(key: Key, value: str) -> str:
    is_boolean = value.lower() in ("true", "false")
    is_plain = is_boolean or value == ANY_VALUE or bool(re.fullmatch(r"[-\d.e]+", value))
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


def example_of(
    tree: Tree, settings: Sequence[Setting], names: Sequence[str], arxiv_id: str | None
) -> Example | None:
    """The config that switches the method on and is most clearly written for it."""
    keys = [name_key(name) for name in names]
    scored = []
    for position, setting in enumerate(settings[:2]):
        for use in tree.uses.get(leaf(setting.key), ()):
            if use.config and _switches_on(use.value, setting):
                config = use.config
                is_for_it = arxiv_id in config.cited or any(
                    k in name_key(config.path) for k in keys
                )
                is_doc = role_of(config.path) is Role.DOC
                order = (not is_for_it, position, is_doc, -len(_companions(config, setting)))
                scored.append(((*order, config.path, config.line), config, setting))
    if not scored:
        return None
    _, config, setting = min(scored, key=lambda each: each[0])
    return Example(config.path, tree.commit, tuple(_companions(config, setting)))


def _switches_on(value: str, setting: Setting) -> bool:
    if re.match(r"[-\d.<]", setting.value):
        return value.lower() not in _UNSET and value != setting.default and "$" not in value
    return (value or "true").lower() == setting.value.lower()


def _companions(config: ConfigSpan, setting: Setting) -> list[Setting]:
    is_excerpt = role_of(config.path) is Role.DOC and len(config.settings) <= MAX_COMPANIONS + 1
    ranked = []
    for key, value in config.settings.items():
        found = words(leaf(key))
        rank = next((i for i, word in enumerate(_COMPANION_WORDS) if word in found), None)
        is_wanted = is_excerpt or (rank is not None and not {"grad", "max", "value"} & set(found))
        if is_wanted and leaf(key) != leaf(setting.key) and "$" not in value and key != MODULE_KEY:
            ranked.append((len(_COMPANION_WORDS) if rank is None else rank, key, value))
    ranked.sort(key=lambda each: each[0])
    return [_as_in(config, key, value) for _, key, value in ranked[:MAX_COMPANIONS]]


def _as_in(config: ConfigSpan, key: str, value: str) -> Setting:
    style = Style.TOML if config.syntax is Syntax.TOML else Style.OVERRIDE
    if key.startswith("--"):
        style = Style.FLAG if value else Style.SWITCH
    if config.syntax is Syntax.PYTHON:
        text = as_typed(Key(key, Style.CALL), value)[1:-1]
    else:
        text = as_typed(Key(key, style), value)
    return Setting(key, value or "true", text)
