"""The framework's own example for a method, and the values that it sets beside the switch."""

import re
from collections.abc import Sequence
from functools import lru_cache

from uptake.configs.scanning.entries import MODULE_KEY
from uptake.domain.code import ConfigSpan
from uptake.domain.findings import Example
from uptake.domain.usage import Setting
from uptake.domain.vocabulary import Syntax, name_key
from uptake.matching.usage.keys import KeyStyle, TypedKey, as_typed
from uptake.matching.usage.settings import UNSET
from uptake.matching.usage.trees import TreeIndex
from uptake.options.paths import Role, role_of
from uptake.options.words import leaf, words

MAX_COMPANIONS = 8
# In the order in which they are shown.
_COMPANION_WORDS = ("clip", "eps", "epsilon", "estimator", "loss", "tau", "beta", "kl", "replay")
_path_key = lru_cache(maxsize=1 << 14)(name_key)


def example_of(
    tree: TreeIndex, settings: Sequence[Setting], names: Sequence[str], arxiv_id: str | None
) -> Example | None:
    """The config that switches the method on and is most clearly written for it."""
    keys = [name_key(name) for name in names]
    scored = []
    for position, setting in enumerate(settings[:2]):
        for use in tree.uses.get(leaf(setting.key), ()):
            config = use.config
            if config is None or not _switches_on(use.value, setting):
                continue
            is_for_it = arxiv_id in config.cited or any(k in _path_key(config.path) for k in keys)
            # A block under another paper's citation has that paper's values.
            if is_for_it or not config.cited:
                is_doc = role_of(config.path) is Role.DOC
                order = (not is_for_it, position, is_doc, -len(_tuning(config)))
                scored.append(((*order, config.path, config.line), config, setting))
    if not scored:
        return None
    _, config, setting = min(scored, key=lambda pair: pair[0])
    shown = {
        leaf(shown.key) for shown in settings if shown.key == setting.key or shown.value == "true"
    }
    others = [tuned for tuned in _tuning(config) if leaf(tuned.key) not in shown]
    return Example(config.path, tree.commit, tuple(others[:MAX_COMPANIONS]))


def _switches_on(value: str, setting: Setting) -> bool:
    if re.match(r"[-\d.<]", setting.value):
        return value.lower() not in UNSET and value != setting.default and "$" not in value
    return (value or "true").lower() == setting.value.lower()


@lru_cache(maxsize=1 << 12)
def _tuning(config: ConfigSpan) -> list[Setting]:
    """A config's settings of the algorithm; all of a short excerpt in the docs."""
    is_excerpt = role_of(config.path) is Role.DOC and len(config.settings) <= MAX_COMPANIONS + 1
    ranked = []
    for key, value in config.settings.items():
        found = words(leaf(key))
        rank = next((i for i, word in enumerate(_COMPANION_WORDS) if word in found), None)
        is_wanted = is_excerpt or (rank is not None and not {"grad", "max", "value"} & set(found))
        if is_wanted and "$" not in value and key != MODULE_KEY:
            ranked.append((len(_COMPANION_WORDS) if rank is None else rank, key, value))
    ranked.sort(key=lambda pair: pair[0])
    return [_as_in(config, key, value) for _, key, value in ranked]


def _as_in(config: ConfigSpan, key: str, value: str) -> Setting:
    if config.syntax is Syntax.PYTHON:
        return Setting(key, value, as_typed(TypedKey(key, KeyStyle.CALL), value)[1:-1])
    style = KeyStyle.TOML if config.syntax is Syntax.TOML else KeyStyle.OVERRIDE
    if key.startswith("--"):
        style = KeyStyle.FLAG if value else KeyStyle.SWITCH
    return Setting(key, value or "true", as_typed(TypedKey(key, style), value))
