from tests.support import sample_findings as sample
from uptake.domain.failures import ClaimBasis
from uptake.queries.failure.detail import failure_detail, list_failures
from uptake.queries.framework.targets import find_targets
from uptake.store.findings.failures import replace_claims
from uptake.store.tables.findings import ImplementationRow


def test_a_whole_gives_way_to_the_part_that_addresses_the_failure(engine, sample_reader):
    claims = [("dapo", "zero_advantage"), ("dynamic-sampling", "zero_advantage")]
    claims += [("dapo", "length_bias")]
    whole = sample.implementation("dapo", sample.TRL, "v0.19.0", sample.setting("loss", "dapo"))
    with engine.begin() as connection:
        replace_claims(connection, dict.fromkeys(claims, ClaimBasis.CATALOG))
        sample.insert_all(connection, ImplementationRow, [sample.as_row(whole)])
    with sample_reader.open() as snapshot:
        counts = {each.slug: each.method_count for each in list_failures(snapshot)}
        for failure, slug in {"zero_advantage": "dynamic-sampling", "length_bias": "dapo"}.items():
            detail = failure_detail(snapshot, failure, find_targets(snapshot, "trl"))
            assert ([each.method for each in detail.methods], counts[failure]) == ([slug], 1)
