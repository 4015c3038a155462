"""Read the schema of a version that no sync has stored: a folder, or a commit of our clone."""

import weakref
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from uptake.domain.errors import InputError, SourceError
from uptake.domain.local_copies import Installation, LocalCopy
from uptake.schema.reader import SchemaReader
from uptake.settings import Settings
from uptake.sources.git import Git
from uptake.sources.git_copies import last_copy
from uptake.sources.git_objects import read_commits
from uptake.sources.installations import MAX_ANCESTORS, active_installations, open_folder
from uptake.sources.trees import commit_trees


def read_folder(location: str, is_wanted: Callable[[str], bool]) -> LocalCopy:
    """`is_wanted` picks the package by its name, where the folder holds several."""
    path = Path(location)
    with suppress(RuntimeError):
        path = path.expanduser()
    folder = open_folder(path, is_wanted)
    if not any(name.endswith(".py") for name in folder.tree.files):
        raise InputError(f"{location} holds no Python code. Give a checkout or a package's folder.")
    schema = SchemaReader().read(folder.tree)
    return LocalCopy(location, folder.tree, schema, folder.names, folder.version, folder.ancestors)


def read_commit(
    settings: Settings, repositories: Sequence[str], commit: str, address: str | None = None
) -> LocalCopy | None:
    """None unless our copy of the first of `repositories` has it. Nothing is fetched."""
    copies: list[Git] = []
    with suppress(SourceError):
        for name in repositories:
            own = address if name == repositories[0] else None
            git = last_copy(own or settings.git_url, settings.clones, name).git
            git.run("rev-parse", "--git-dir")
            copies.append(git)
    if not copies:
        return None
    main, *recipes = copies
    whole = main.run("rev-parse", "--verify", "--quiet", f"{commit}^{{commit}}", ok=(0, 1)).strip()
    if not whole.startswith(commit):
        return None
    with ExitStack() as stack:
        tree = stack.enter_context(commit_trees(main, recipes)).at(whole)
        # Its files can be read for as long as the tree is held.
        weakref.finalize(tree, stack.pop_all().close)
    ancestors = main.run("rev-list", f"--max-count={MAX_ANCESTORS}", whole, "--").split()
    [(found, _)] = read_commits(main, [whole], 0)
    schema = SchemaReader().read(tree)
    return LocalCopy(whole, tree, schema, ancestors=tuple(ancestors), date=found.date)


def active_installation(is_wanted: Callable[[str], bool]) -> Installation | None:
    return next(active_installations(is_wanted), None)
