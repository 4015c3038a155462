from textwrap import dedent

import pytest

from uptake.domain.trees import SourceTree
from uptake.schema.reader import SchemaReader


@pytest.fixture
def schema_of():
    def read(files):
        texts = {path: dedent(text).lstrip("\n") for path, text in files.items()}
        return SchemaReader().read(SourceTree.of(texts))

    return read


@pytest.fixture
def entry_of(schema_of):
    return lambda files: schema_of(files).entry_points[0]
