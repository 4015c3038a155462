import os
import shutil
import time

import hypothesis
import pytest

from tests.support.loopback import dead_end
from tests.support.postgres import PostgresCluster, find_programs
from tests.support.requirements import REQUIRED, missing
from uptake.pipeline.instance import Instance
from uptake.settings import Settings
from uptake.store.database import open_database

hypothesis.settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    max_examples=50,
    deadline=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("quick")

LONGEST_TEST_SECONDS = 120


def pytest_sessionstart():
    if "chromium" in REQUIRED and not shutil.which("chromium"):
        pytest.exit("Chromium is not installed, and UPTAKE_TEST_REQUIRE asks for it", returncode=1)


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    """No test, nor a program that it starts, sees the developer's settings, token or data."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.upper().startswith("UPTAKE_") and name != "UPTAKE_TEST_REQUIRE":
                patch.delenv(name)
        patch.delenv("GITHUB_TOKEN", raising=False)
        patch.setenv("UPTAKE_STARTER", "off")
        patch.setenv("UPTAKE_HOME", str(tmp_path_factory.mktemp("default-home")))
        yield


@pytest.fixture(autouse=True)
def _within_one_day():
    """Findings and pages carry today's UTC date, so a test waits for a midnight that is near."""
    if (until_midnight := -time.time() % 86400) < LONGEST_TEST_SECONDS:
        time.sleep(until_midnight)


@pytest.fixture(scope="session")
def postgres():
    """The cluster that all tests share."""
    programs = find_programs() or missing("PostgreSQL")
    with PostgresCluster(programs) as cluster:
        yield cluster


@pytest.fixture(scope="session")
def _migrated_template(postgres):
    name = postgres.create_database()
    open_database(postgres.url(name)).dispose()
    return name


@pytest.fixture
def new_postgres_url(postgres, _migrated_template):
    """Call it for the URL of a fresh PostgreSQL database."""
    names = []

    def create(migrated=True):
        names.append(postgres.create_database(_migrated_template if migrated else "template0"))
        return postgres.url(names[-1])

    yield create
    postgres.start()  # The test may have stopped it.
    for name in names:
        postgres.drop_database(name)


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    if request.param == "postgresql":
        return request.getfixturevalue("new_postgres_url")()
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
        arxiv_url=dead_end(),
        github_url=dead_end(),
    )
    return Instance(settings, engine)
