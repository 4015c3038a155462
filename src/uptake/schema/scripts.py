"""Which files are worth tracing, judged by their path and text alone."""

import re

from uptake.domain.vocabulary import Tier
from uptake.options.paths import tier_of
from uptake.schema.files import TreeFiles

# Beside larger entry points, a script with fewer keys is a tool, such as one that prepares data.
MIN_KEYS = 12
_TOOLING = re.compile(r"(?:^|/)(?:docs?|tools|benchmarks?|data_?pre\w+|datasets?|notebooks?)/")
_TRAINING = re.compile(r"(?:^|/)(?:train(?:_\w+)?|main(?:_\w+)?|\w*(?:ppo|grpo)\w*)\.py$")
_UNGUARDED = re.compile(r"\n(?:main\(|(?:\w[\w, ]* = )?[\w.]*(?:parse\w*|cli|from_cli)\()")
_CONFIG_WORDS = ("parse", "Parser", "hydra", "argv", "cli(", "config")


def scripts(files: TreeFiles) -> list[str]:
    return [
        path
        for path in files.sources
        if files.scanned(path, start_line)
        and (tier_of(path) is not Tier.RECIPE or _may_train(files, path))
    ]


def is_named_for_training(path: str) -> bool:
    return _TRAINING.search(path) is not None and not _TOOLING.search(path)


def start_line(text: str) -> int:
    """Of the `__main__` guard, or of a call that stands in its place; 0 if it has neither."""
    position = text.rfind("\nif __name__")
    if position < 0 and (
        unguarded := _UNGUARDED.search(text)
        if len(text) < 50_000 and ("parse" in text or "\nmain(" in text or "cli(" in text)
        else None
    ):
        position = unguarded.start()
    return text.count("\n", 0, position) + 2 if position >= 0 else 0


def _may_train(files: TreeFiles, path: str) -> bool:
    return is_named_for_training(path) or (
        not _TOOLING.search(path) and files.scanned(path, _takes_a_config)
    )


def _takes_a_config(text: str) -> bool:
    if "add_argument" in text and not re.search(
        r"yaml|toml|[cC]onfig|parse_known|\(parser\b", text
    ):
        return text.count("add_argument") >= MIN_KEYS
    return any(word in text for word in _CONFIG_WORDS)
