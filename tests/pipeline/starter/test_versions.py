"""The shipped starter findings are those that this code would build."""

import re
from pathlib import Path

from sqlalchemy import update

import uptake
from tests.support.starter import build_origin
from uptake.pipeline.starter import versions
from uptake.pipeline.starter.build import build_starter
from uptake.pipeline.starter.file import load_starter
from uptake.pipeline.starter.versions import current_versions
from uptake.pipeline.startup import open_instance
from uptake.settings import Settings
from uptake.store.tables.code import RepositoryRow

# Full texts and threads are not shipped.
NOT_SHIPPED = {"uptake.audit.traits", "uptake.threads.judge"}


def test_the_shipped_findings_are_not_stale():
    shipped = load_starter(Settings(starter=True)).versions
    assert shipped == current_versions(), "Sync, then run `uptake starter build`."


def test_no_reader_with_a_version_is_forgotten():
    package, listing = Path(uptake.__file__).parent, Path(versions.__file__).read_text()
    versioned = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__")
        for path in package.rglob("*.py")
        if re.search(r"^\w+_VERSION = (\d|f\W)", path.read_text(), re.MULTILINE)
    }
    imports = re.findall(r"^from (\S+) import (\w+)", listing, re.MULTILINE)
    listed = {name for module, member in imports for name in (module, f"{module}.{member}")}
    assert versioned - listed == NOT_SHIPPED | {versions.__name__}


def test_building_again_does_not_make_old_facts_current(tmp_path):
    settings = build_origin(tmp_path)
    built = load_starter(Settings(starter=True, starter_file=tmp_path / "starter.xz"))
    assert built.versions == current_versions()

    origin = open_instance(settings)
    with origin.engine.begin() as connection:
        connection.execute(update(RepositoryRow).values(extractor_version=3))
    again = build_starter(origin, tmp_path / "again.xz").starter
    origin.engine.dispose()
    assert again.versions == current_versions() | {"options": "3"}
