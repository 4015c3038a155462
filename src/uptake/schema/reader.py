"""The way in: a tree's files give its schema."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from uptake.domain.schema import Schema

# Raise this when the same tree would give another schema; every release is then read again.
SCHEMA_VERSION = 1

# Blob ids give their contents in order, or in the place of one the reason why it cannot be had.
LoadBlobs = Callable[[Sequence[str]], Iterable[bytes | str]]


class SchemaReader:
    """Use one for a framework's releases, oldest first: it keeps what two trees share."""

    def read(self, files: Mapping[str, str], load: LoadBlobs) -> Schema:
        """`files` maps each path to an id that changes with its content.

        Paths start at the repository's root, or at the folder that holds an installed package
        (with its `.dist-info/entry_points.txt`). A submodule's files stand under its path.
        """
        return Schema()
