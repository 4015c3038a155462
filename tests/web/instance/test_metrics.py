import datetime as dt

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.sample_findings import add_sample
from uptake.domain import clock
from uptake.store.findings.audit import replace_coverage
from uptake.store.operating.source_states import record_failure, record_success

STRANGE = 'a"b\\c\nuptake_forged 1'


def samples(site):
    response = site.get("/metrics")
    assert response.headers["content-type"].startswith("text/plain; version=0.0.4")
    families = text_string_to_metric_families(response.text)
    return {(s.name, *s.labels.values()): s.value for each in families for s in each.samples}


def test_an_empty_instance_has_metrics(visitor, engine):
    found = samples(visitor)
    assert found["uptake_papers",] == found["uptake_analysis_timestamp_seconds",] == 0
    assert (("uptake_workers",) in found) == (engine.dialect.name == "postgresql")


@pytest.mark.both_databases
def test_metrics_agree_with_the_status(sample_site, engine):
    with engine.begin() as connection:
        record_success(connection, "papers")
        record_failure(connection, STRANGE, "git fetch timed out", "huggingface/trl")

    found, status = samples(sample_site), sample_site.get("/api/v1/status").json()

    assert found["uptake_methods",] == status["methods"] > 0
    succeeded = found["uptake_source_success_timestamp_seconds", "", "papers"]
    assert abs(dt.datetime.now(dt.UTC).timestamp() - succeeded) < 600
    assert found["uptake_source_failed", "", "papers"] == 0
    assert found["uptake_source_failed", "huggingface/trl", STRANGE] == 1
    assert ("uptake_forged",) not in found


def test_a_source_that_was_never_tried_has_a_series_to_alert_on(sample_site):
    found = samples(sample_site)
    for labels in [("", "papers"), ("huggingface/trl", "threads")]:
        assert found["uptake_source_success_timestamp_seconds", *labels] == 0
        assert found["uptake_source_failed", *labels] == 0


def test_pages_warn_of_a_source_that_has_fallen_behind(visitor, engine):
    today = clock.today()
    long_ago = today - dt.timedelta(days=8)
    add_sample(engine)
    with engine.begin() as connection:
        replace_coverage(connection, {("papers", ""): long_ago, ("threads", "a/b"): today})
    page = visitor.get("/methods/gspo").text
    assert f"Papers were last synced on {long_ago}." in page
    assert "Threads were last synced" not in page
