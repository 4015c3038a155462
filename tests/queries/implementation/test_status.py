import pytest
from sqlalchemy import delete

from tests.support import sample_findings as sample
from uptake.domain.errors import InputError
from uptake.queries.errors import UnknownFrameworkError, UnknownVersionError
from uptake.queries.framework.targets import find_target, frameworks
from uptake.queries.method.detail import summarize
from uptake.store.tables.findings import FrameworkRow, ReleaseStateRow

CASES = [
    ("GSPO", "verl", "available", "Since v0.6.0."),
    ("GSPO", "areal", "available", "On the default branch"),
    ("dynamic sampling", "verl", "unreleased", "in no release yet"),
    ("old loss", "verl", "removed", "Removed on 2025-09-15. Last in v0.6.1."),
    ("RiVER", "verl", "absent", "We looked"),
    ("RiVER", "areal", "unknown", "older than the method"),
    ("GSPO", "fresh", "unknown", "not been read"),
    ("2601.00001", "trl", "unknown", "awaits review"),
    ("2601.00001", "verl", "absent", "We looked"),
    ("CISPO", "trl", "absent", "correction: It only names the loss."),
    ("CISPO", "verl@0.6.1", "absent", "First in v0.7.0."),
    ("CISPO", "verl@0.7.0", "available", "Since v0.7.0."),
    ("dual-clip", "verl@0.6.1", "absent", "eps_clip_c is declared, but no code reads it."),
    ("old loss", "verl@0.6.0", "available", "Since v0.5.0."),
    ("old loss", "verl@0.8.0", "removed", "Last in v0.6.1."),
    ("dynamic sampling", "verl@0.8.0", "absent", "On the default branch"),
    ("2601.00001", "trl@0.20.0", "absent", "We looked"),
]


def test_each_status_comes_with_its_reason(support):
    for query, framework, status, reason in CASES:
        found = support(query, framework)
        assert (query, framework, found.status) == (query, framework, status)
        assert reason in found.note


def test_without_the_catalog_its_methods_are_unknown(support, engine):
    with engine.begin() as connection:
        sample.finish_analysis(connection, with_catalog=False)
    assert support("TIS", "trl").status == "unknown"
    assert support("RiVER", "verl").status == "absent"


def test_releases_that_were_never_read_are_no_denial(support, engine):
    with engine.begin() as connection:
        connection.execute(delete(ReleaseStateRow))
    assert support("CISPO", "verl@0.7.1").status == "unknown"
    assert support("CISPO", "verl@0.6.1").status == "absent"


def test_a_gap_in_the_releases_is_not_passed_over(support, engine):
    with engine.begin() as connection:
        connection.execute(delete(ReleaseStateRow).filter_by(method="gspo", release="v0.7.0"))
        connection.execute(delete(ReleaseStateRow).filter_by(method="cispo", release="v0.8.0"))
    assert support("GSPO", "verl@0.6.1").note == "Since v0.6.0."
    assert support("GSPO", "verl@0.7.0").note == "Last in v0.6.1. Back in v0.7.1."
    assert support("GSPO", "verl").note == "First in v0.6.0, but not in every release since."
    assert "not in the latest release, v0.8.0" in support("CISPO", "verl").note


def test_the_verdict_keeps_unknown_apart_from_absent(ask):
    def verdict(query):
        return summarize(ask(query).matches[0].frameworks)

    assert verdict("GSPO") == "Available in 3 of 4 frameworks; unknown in 1."
    assert verdict("RiVER") == "Absent from 2 of 4 frameworks; unknown in 2."


def test_frameworks_and_versions_in_any_spelling(snapshot):
    for spec in ["verl@0.6.0", "VERL@v0.6.0", "Verl-Project/verl @ V0.6.0", "volcengine/verl@0.6"]:
        assert find_target(snapshot, spec).spec == "verl@v0.6.0"
    assert find_target(snapshot, "verl@latest").spec == "verl@v0.8.0"


def test_an_unknown_version_gets_the_nearest(snapshot):
    nearest = {
        "0.6.5": ["v0.6.0", "v0.6.1", "v0.7.0", "v0.7.1"],
        "0.1": ["v0.5.0", "v0.6.0"],
        "0.10.0": ["v0.7.1", "v0.8.0"],
        "banana": ["v0.7.1", "v0.8.0"],
    }
    for version, tags in nearest.items():
        with pytest.raises(UnknownVersionError) as caught:
            find_target(snapshot, "verl", version)
        assert caught.value.suggestions == [f"verl@{tag}" for tag in tags]
    with pytest.raises(UnknownVersionError, match="has no releases"):
        find_target(snapshot, "areal@1.0")
    with pytest.raises(UnknownFrameworkError, match="Tracked: verl, trl"):
        find_target(snapshot, "nope")
    with pytest.raises(InputError, match="after the @"):
        find_target(snapshot, "verl@")


def test_a_reader_sees_the_old_findings_or_the_new(sample_reader, engine):
    with sample_reader.open() as before:
        with engine.begin() as connection:
            connection.execute(delete(FrameworkRow))
            sample.finish_analysis(connection)
        assert len(frameworks(before)) == 4
    with sample_reader.open() as after:
        assert frameworks(after) == {}
