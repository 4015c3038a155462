import pytest

from tests.support.live_site import visiting
from tests.support.sample_findings import add_sample


@pytest.fixture
def visitor(engine):
    """A client of the site, whose database is still empty."""
    with visiting(engine) as client:
        yield client


@pytest.fixture
def sample_site(engine, visitor):
    add_sample(engine)
    return visitor
