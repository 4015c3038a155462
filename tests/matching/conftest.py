import pytest

from tests.support.frameworks import Lab


@pytest.fixture
def lab(instance):
    return Lab(instance)
