"""What a file's path says: whether to read it, as what, and how central it is."""

import re
from enum import Enum, auto
from functools import lru_cache

from uptake.domain.vocabulary import Tier


class Role(Enum):
    SOURCE = auto()
    CONFIG = auto()
    DOC = auto()


MAX_PATH_CHARACTERS = 500
_ROLES = {
    "py": Role.SOURCE,
    **dict.fromkeys(("yaml", "yml", "toml", "sh", "slurm"), Role.CONFIG),
    **dict.fromkeys(("md", "mdx", "rst"), Role.DOC),
}
_NEVER_READ = re.compile(
    r"(?:^|/)(?:\.[^/]*|tests?(?:_\w+)?|testing|unit_tests|e2e|ci|docker\w*|k8s|third_?party"
    r"|3rdparty|vendor(?:ed)?|node_modules|site-packages|assets?)/"
    r"|(?:^|/)(?:test_[^/]*|[^/]*_tests?|conftest|setup)\.py$"
    r"|(?:^|/)(?:\.[^/]*|pyproject\.toml|[^/]*lock\.(?:yaml|toml))$"
)
_RECIPE = re.compile(
    r"(?:^|/)(?:examples?|recipes?|research|cookbooks?|notebooks?|tutorials?|demos?|projects"
    r"|docs?(?:_\w+)?|benchmarks?)/|^(?:scripts|experiments|configs|integrations|tools)/"
)
_EXPERIMENTAL = re.compile(r"(?:^|/)_?(?:experimental|contrib|incubat\w+|prototypes?)/")
_CONTAINERS = re.compile(r"(?:^|.*?/)(?:examples?|recipes?|research|cookbooks?|projects)/")


@lru_cache(maxsize=1 << 16)
def role_of(path: str) -> Role | None:
    """None for data, binaries, tests, other people's code and paths that cannot be keys."""
    # Bytes that are not UTF-8 all decode to one character, so two such paths may be the same.
    if len(path) > MAX_PATH_CHARACTERS or "\ufffd" in path:
        return None
    role = _ROLES.get(path.rpartition(".")[2])
    return None if role is None or _NEVER_READ.search(path) else role


@lru_cache(maxsize=1 << 16)
def tier_of(path: str) -> Tier:
    if _RECIPE.search(path):
        return Tier.RECIPE
    return Tier.EXPERIMENTAL if _EXPERIMENTAL.search(path) else Tier.CORE


def recipe_folders(path: str, whole_repository: bool = False) -> list[str]:
    """The folders around a recipe's file, outermost first: `recipe/a/b/c.py` gives a and a/b."""
    container = _CONTAINERS.match(path)
    if not container and not whole_repository:
        return []
    start = 0 if whole_repository or not container else container.end()
    return [path[:end] for end in range(start, len(path)) if path[end] == "/"]
