import pytest

from tests.support.sample_findings import add_sample
from uptake.queries.framework.targets import find_targets
from uptake.queries.method.check import check
from uptake.queries.snapshot import Reader


@pytest.fixture
def sample_reader(engine):
    add_sample(engine)
    return Reader(engine)


@pytest.fixture
def snapshot(sample_reader):
    with sample_reader.open() as opened:
        yield opened


@pytest.fixture
def ask(sample_reader):
    def ask(query, framework=None):
        with sample_reader.open() as opened:
            return check(opened, query, find_targets(opened, framework))

    return ask


@pytest.fixture
def support(ask):
    return lambda query, framework: ask(query, framework).matches[0].frameworks[0]
