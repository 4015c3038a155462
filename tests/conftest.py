import pytest

from uptake.pipeline.instance import Instance
from uptake.settings import Settings
from uptake.store.database import open_database


@pytest.fixture(params=["sqlite"])
def database_url(tmp_path):
    return f"sqlite:///{tmp_path / 'uptake.db'}"


@pytest.fixture
def engine(database_url):
    engine = open_database(database_url)
    yield engine
    engine.dispose()


@pytest.fixture
def instance(tmp_path, database_url, engine):
    """Every outside address is a dead end on this machine until a test points it at a fake."""
    settings = Settings(
        home=tmp_path / "home",
        database_url=database_url,
        git_url=str(tmp_path / "remotes" / "{owner}+{name}"),
        arxiv_url="http://127.0.0.1:9",
        github_url="http://127.0.0.1:9",
    )
    return Instance(settings, engine)
