"""The way in: a tree's files give its schema."""

from uptake.domain.schema import Schema
from uptake.domain.trees import SourceTree

# Raise this when the same tree would give another schema; every release is then read again.
SCHEMA_VERSION = 1


class SchemaReader:
    """Use one for a framework's releases, oldest first: it keeps what two trees share."""

    def read(self, tree: SourceTree) -> Schema:
        return Schema()
