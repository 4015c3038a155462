"""Which tests also run on PostgreSQL: a judgement is the same on both databases, SQL is not."""

import pytest

# Besides these, a test can ask for it with `@pytest.mark.both_databases`.
SQL_MATTERS = (
    "tests/store/",
    "tests/promises/",
    "tests/cli/test_maintenance.py",
    "tests/faults/test_replacing.py",
    "tests/faults/test_two_at_once.py",
    "tests/pipeline/operating/",
    "tests/pipeline/papers/test_importing.py",
    "tests/queries/lookup/test_search.py",
    "tests/web/test_api.py",
    "tests/web/test_query_counts.py",
)


def pytest_addoption(parser):
    parser.addoption(
        "--every-database", action="store_true", help="run every database test on PostgreSQL too"
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if config.getoption("every_database") or "postgresql" in config.getoption("keyword"):
        return
    on_sqlite = {_test(item) for item in items if _database(item) == "sqlite"}
    repeats = {
        item
        for item in items
        if _database(item) == "postgresql"
        and _test(item) in on_sqlite
        and not item.nodeid.startswith(SQL_MATTERS)
        and not item.get_closest_marker("both_databases")
    }
    config.hook.pytest_deselected(items=list(repeats))
    items[:] = [item for item in items if item not in repeats]


def _database(item):
    return item.callspec.params.get("database_url") if hasattr(item, "callspec") else None


def _test(item):
    return item.nodeid.partition("[")[0]
