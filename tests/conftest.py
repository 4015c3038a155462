import compileall
import gc
import os
import shutil

import hypothesis
import pytest

import uptake
from tests.support.loopback import dead_end
from tests.support.postgres import PostgresCluster, find_programs
from tests.support.requirements import REQUIRED, missing
from uptake.domain import clock
from uptake.pipeline.instance import Instance
from uptake.settings import Settings
from uptake.sources.github import client as github_client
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

pytest_plugins = ["tests.support.databases", "tests.support.profiled_instance"]


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since tests often wait for a disk or a server."""
    return (os.cpu_count() or 1) + 1


def pytest_sessionstart(session):
    if "chromium" in REQUIRED and not shutil.which("chromium"):
        pytest.exit("Chromium is not installed, and UPTAKE_TEST_REQUIRE asks for it", returncode=1)
    if not hasattr(session.config, "workerinput"):
        # Where PYTHONDONTWRITEBYTECODE is set, each program that a test starts would compile it.
        compileall.compile_dir(uptake.__path__[0], quiet=2)
    gc.set_threshold(50_000)


def pytest_collection_finish():
    """What the imports made lives to the end, and looking there for garbage is slow."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    """No test, nor a program that it starts, sees the developer's settings, token or data."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.upper().startswith("UPTAKE_") and name != "UPTAKE_TEST_REQUIRE":
                patch.delenv(name)
        patch.delenv("GITHUB_TOKEN", raising=False)
        # No test speaks TLS, and each HTTP client would otherwise parse every root certificate.
        patch.delenv("SSL_CERT_FILE", raising=False)
        patch.setenv("SSL_CERT_DIR", str(tmp_path_factory.mktemp("no-certificates")))
        patch.setenv("UPTAKE_STARTER", "off")
        patch.setenv("UPTAKE_HOME", str(tmp_path_factory.mktemp("default-home")))
        yield


@pytest.fixture(autouse=True)
def _within_one_day(monkeypatch):
    """Findings and pages carry today's date, which must not change halfway through a test."""
    today = clock.today()
    monkeypatch.setattr(clock, "today", lambda: today)


@pytest.fixture(autouse=True)
def _no_waiting_for_fakes(monkeypatch):
    monkeypatch.setattr(github_client, "_SECONDS_BETWEEN_REQUESTS", None)
    monkeypatch.setattr(github_client, "_FIRST_RETRY_SECONDS", 0.01)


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


@pytest.fixture(scope="session")
def _migrated_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "uptake.db"
    open_database(f"sqlite:///{path}").dispose()
    return path


@pytest.fixture(scope="session")
def _dialects():
    return {}


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    if request.param == "postgresql":
        return request.getfixturevalue("new_postgres_url")()
    template = request.getfixturevalue("_migrated_file")
    return f"sqlite:///{shutil.copy(template, tmp_path)}"


@pytest.fixture
def engine(database_url, _dialects):
    engine = open_database(database_url)
    # SQLAlchemy keeps compiled statements by dialect object, and would compile them for each test.
    engine.dialect, compiled = _dialects.setdefault(engine.name, (engine.dialect, {}))
    engine.update_execution_options(compiled_cache=compiled)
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
