"""Open a commit or a folder as a `SourceTree`."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from uptake.domain.errors import LimitError
from uptake.domain.trees import Mount, SourceTree
from uptake.sources.git import Git
from uptake.sources.git_objects import MAX_FILE_BYTES, MISSING, TOO_LARGE, blob_reader, read_tree

MAX_FILES = 200_000
_NOT_THE_CODE = frozenset({"__pycache__", "node_modules", "site-packages", "wandb"})


class CommitTrees:
    """The trees of one repository, with a recipe repository mounted where a commit pins it."""

    def __init__(self, copies: Sequence[Git], readers: Sequence[Callable[[str], bytes | str]]):
        self._main, *self._recipes = copies
        self._readers = readers

    def at(self, commit: str) -> SourceTree:
        tree = read_tree(self._main, commit)
        files, mounts = tree.files, {}
        for folder, pin in tree.submodules.items():
            for number, recipes in enumerate(self._recipes):
                if recipes.run("rev-parse", "--verify", "--quiet", f"{pin}^{{commit}}", ok=(0, 1)):
                    mounted = read_tree(recipes, pin).files
                    files |= {f"{folder}/{path}": blob for path, blob in mounted.items()}
                    mounts[folder] = Mount(folder, number, pin)
        unmounted = tuple(folder for folder in tree.submodules if folder not in mounts)
        return SourceTree(files, self._load, mounts=tuple(mounts.values()), unmounted=unmounted)

    def _load(self, blob: str) -> bytes | str:
        contents = (read(blob) for read in self._readers)
        return next((content for content in contents if content != MISSING), MISSING)


@contextmanager
def commit_trees(main: Git, recipes: Sequence[Git] = ()) -> Iterator[CommitTrees]:
    """Its trees can be read until the block ends."""
    copies = [main, *recipes]
    with ExitStack() as stack:
        yield CommitTrees(copies, [stack.enter_context(blob_reader(git)) for git in copies])


def checkout_tree(root: Path) -> SourceTree:
    """The files as they are on disk, committed or not."""
    return SourceTree(_listing(root, [root]), _load_file)


def installed_tree(site_packages: Path, packages: Iterable[str]) -> SourceTree:
    """Its paths begin with the name of one of the top-level `packages`."""
    folders = [site_packages / package for package in packages]
    return SourceTree(_listing(site_packages, folders), _load_file, is_installed=True)


def _listing(root: Path, folders: Iterable[Path]) -> dict[str, str]:
    files: dict[str, str] = {}
    for top in folders:
        for folder, children, names in os.walk(top):
            if "pyvenv.cfg" in names or "conda-meta" in children:
                children.clear()
                continue
            children[:] = sorted(
                child for child in children if child[0] != "." and child not in _NOT_THE_CODE
            )
            prefix = Path(folder).relative_to(root).as_posix()
            for name in sorted(names):
                files[f"{prefix}/{name}".removeprefix("./")] = f"{folder}/{name}"
            if len(files) > MAX_FILES:
                raise LimitError(
                    f"{top} holds over {MAX_FILES:,} files. Give the package's folder."
                )
    return files


def _load_file(location: str) -> bytes | str:
    path = Path(location)
    try:
        # Opening a named pipe would wait for ever.
        if not path.is_file():
            return "it is not a regular file"
        return TOO_LARGE if path.stat().st_size > MAX_FILE_BYTES else path.read_bytes()
    except OSError as error:
        return error.strerror or "it cannot be opened"
