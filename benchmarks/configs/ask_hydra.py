"""Which overrides Hydra refuses. It runs in an environment that has hydra-core, and not Uptake.

Standard input: {"folder": ..., "runs": [{"name": ..., "overrides": [...]}]}. The output has, for
each run, the indexes of the refused overrides, or null if its defaults cannot be composed.
"""

import json
import pickle
import sys
from functools import cache
from pathlib import Path

from hydra import compose, initialize_config_dir
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException


@cache
def composed(name: str, groups: tuple[str, ...]) -> bytes:
    return pickle.dumps(compose(name, list(groups)))


@cache
def parsed(override: str) -> list[object]:
    return OverridesParser.create().parse_overrides([override])


def refused(folder: Path, name: str, overrides: list[str]) -> list[int] | None:
    groups = [one for one in overrides if (folder / one.split("=")[0].split("@")[0]).is_dir()]
    try:
        config = pickle.loads(composed(name, tuple(groups)))
    except HydraException:
        return None
    indexes = []
    for index, override in enumerate(overrides):
        try:
            if override not in groups:
                ConfigLoaderImpl._apply_overrides_to_config(parsed(override), config)
        except HydraException:
            indexes.append(index)
    return indexes


if __name__ == "__main__":
    request = json.load(sys.stdin)
    with initialize_config_dir(request["folder"], version_base=None):
        folder = Path(request["folder"])
        print(json.dumps([refused(folder, **run) for run in request["runs"]]))
