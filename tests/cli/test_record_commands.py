import json

import pytest

from tests.support.sample_findings import add_sample
from tests.support.sample_record import COMMENT, add_record


@pytest.fixture(autouse=True)
def record(instance):
    add_sample(instance.engine)
    add_record(instance.engine)


def test_check_says_where_a_method_is_stuck(uptake):
    declined = uptake("check", "TIS", "--framework", "trl")
    assert declined.status == 1
    assert f"It was declined: {COMMENT}" in declined.out
    unmerged = uptake("check", "TIS", "--framework", "areal")
    assert unmerged.status == 1
    assert "pull/31/head" in unmerged.out
    assert "Not synced yet" in unmerged.out
    assert (
        "No title or opening post proposes it" in uptake("check", "RiVER", "--framework", "trl").out
    )
    everywhere = uptake("check", "TIS").out
    assert COMMENT in everywhere
    assert "Threads not synced yet: areal, fresh" in everywhere


def test_check_json_has_each_proposals_number_and_outcome(uptake):
    [match] = json.loads(uptake("check", "TIS", "--json").out)["matches"]
    assert [
        (each["status"], [(x["number"], x["outcome"]) for x in each["proposals"]])
        for each in match["frameworks"]
    ] == [
        ("available", []),
        ("declined", [(21, "declined")]),
        ("proposed", [(31, "unknown")]),
        ("unknown", []),
    ]


def test_export_threads(uptake):
    rows = [json.loads(line) for line in uptake("export", "threads").out.splitlines()]
    [report] = [row for row in rows if row["kind"] == "failure_report"]
    assert (report["number"], report["failures"]) == (22, ["entropy_collapse"])
    assert len(uptake("export", "threads", "--format", "csv").out.splitlines()) == len(rows) + 1
