"""A framework's own example scripts and configs, as its releases have them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from uptake.configs.reading import read_config
from uptake.configs.records import Reading
from uptake.domain.errors import InputError
from uptake.domain.trees import SourceTree
from uptake.options.paths import Role, role_of
from uptake.queries.framework.targets import Target
from uptake.queries.option.schemas import commit_of
from uptake.queries.snapshot import Reader, Snapshot
from uptake.settings import Settings
from uptake.sources.git_copies import last_copy
from uptake.sources.trees import commit_trees

_EXAMPLE = re.compile(r"(?:^|/)(?:examples?|recipes?)/|^(?:scripts|configs|apps)/")
LEAST_SETTINGS = 3


@contextmanager
def synced() -> Iterator[Snapshot]:
    with Reader.of(Settings().database).closing() as reader, reader.open() as snapshot:
        yield snapshot


@contextmanager
def tree_of(target: Target) -> Iterator[SourceTree]:
    settings = Settings()
    git = last_copy(settings.git_url, settings.clones, target.framework.name).git
    with commit_trees(git) as commits:
        yield commits.at(commit_of(target) or "")


def examples_of(target: Target, follows: bool = True) -> Iterator[Reading]:
    with tree_of(target) as tree:

        @cache
        def open_file(path: str) -> str | None:
            content = tree.read(path)
            return None if content is None else content.decode(errors="replace")

        for path in sorted(tree.files):
            is_script = (
                path.endswith(".py") and "scripts/" in path and target.framework.short_name == "trl"
            )
            if _EXAMPLE.search(path) and (role_of(path) is Role.CONFIG or is_script):
                try:
                    reading = read_config(
                        open_file(path) or "", path, None, open_file if follows else None
                    )
                except InputError:
                    continue
                if len(reading.settings) >= LEAST_SETTINGS:
                    yield reading
