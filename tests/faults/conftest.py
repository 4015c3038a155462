import pytest

from tests.cli.conftest import uptake  # noqa: F401
from tests.support.world import small_world


@pytest.fixture
def world(instance):
    with small_world(instance) as world:
        yield world
