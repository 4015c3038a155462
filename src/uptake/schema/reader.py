"""The way in: a tree's files give its schema."""

from functools import partial

from uptake.domain.schema import Schema
from uptake.domain.trees import SourceTree
from uptake.schema.entry_points import EntryPointFinder
from uptake.schema.files import ParsedContents, TreeFiles
from uptake.schema.ranking import centrality
from uptake.schema.usage.marking import with_usage

# Raise this when the same tree would give another schema; every release is then read again.
SCHEMA_VERSION = 9


class SchemaReader:
    """Use one for a framework's releases, oldest first: it keeps what two trees share."""

    def __init__(self) -> None:
        self._parsed: ParsedContents = {}

    def read(self, tree: SourceTree) -> Schema:
        files = TreeFiles(tree, self._parsed)
        finder = EntryPointFinder(files)
        declared = finder.entry_points()
        entries = list(with_usage(declared, finder.tracer, finder.destinations))
        readme = files.parsed("README.md", bytes) if "README.md" in tree.files else b""
        kept = set(tree.files.values()) - {tree.files[path] for path in tree.unreadable}
        self._parsed = {content: made for content, made in self._parsed.items() if content in kept}
        return Schema(
            tuple(sorted(entries, key=partial(centrality, readme))),
            tuple(sorted({*files.unparsed, *tree.unreadable})),
        )
