"""An installation that tracks the made-up framework of `profiled`, by an operator's profile.

v1.0.0 lacks CISPO. The profile was read up to v2.0.0; v3.0.0 then changes CISPO and a default.
"""

import pytest

from tests.support.frameworks import Lab
from tests.support.loopback import dead_end
from tests.support.profiled import ARGUMENTS, CODE, LOSS, LOSS_FILE, PROFILE
from uptake.pipeline.authoring.profiles import record_profile
from uptake.pipeline.instance import Instance
from uptake.pipeline.sync import sync
from uptake.queries.snapshot import Reader
from uptake.settings import Settings
from uptake.store.database import open_database

TRAIN_FILE = "trainer/train.py"
TRAIN = "python -m trainer.train "


def _without(text, *words):
    return "\n".join(line for line in text.split("\n") if not any(w in line for w in words))


@pytest.fixture(scope="session")
def profiled_instance(tmp_path_factory):
    """Shared, so a test only reads it."""
    root = tmp_path_factory.mktemp("profiled")
    settings = Settings(
        home=root / "home",
        git_url=str(root / "remotes" / "{owner}+{name}"),
        arxiv_url=dead_end(),
        github_url=dead_end(),
    )
    settings.home.mkdir()
    lab = Lab(Instance(settings, open_database(settings.database)))
    repository = lab.framework()
    old_loss = _without(LOSS, "cispo", "args.cap").replace("elif", "if")
    old_arguments = _without(ARGUMENTS, "--cap").replace(', "cispo"', "")
    repository.commit(CODE | {LOSS_FILE: old_loss, TRAIN_FILE: old_arguments}, date="2025-08-01")
    repository.tag("v1.0.0")
    repository.commit(CODE, "Add CISPO")
    repository.tag("v2.0.0")
    (profile := settings.home / "trainer.toml").write_text(PROFILE)
    assert record_profile(settings, profile) == []
    lab.write_catalog('profiles = ["trainer.toml"]')
    new_loss = LOSS.replace("max=args.cap", "max=1 + args.cap")
    new_arguments = ARGUMENTS.replace("default=1)", "default=4)")
    repository.commit({LOSS_FILE: new_loss, TRAIN_FILE: new_arguments})
    repository.tag("v3.0.0")
    plain = lab.framework("lab/plain")
    plain.commit(CODE, date="2025-08-01")
    plain.tag("v1.0.0")
    assert sync(lab.instance, "code") == []
    yield lab.instance
    lab.instance.engine.dispose()


@pytest.fixture
def profiled_snapshot(profiled_instance):
    reader = Reader(profiled_instance.engine, profiled_instance.settings.operator_catalog)
    with reader.open() as snapshot:
        yield snapshot
