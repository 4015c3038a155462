"""Work out which papers and methods speak of each failure."""

import hashlib
from collections.abc import Sequence

from sqlalchemy import Connection

from uptake.catalog.failures import load_failures
from uptake.domain.digests import digest_of
from uptake.domain.failures import FailureFindings
from uptake.domain.findings import Method
from uptake.domain.starter import StarterPaper
from uptake.names.failures import MATCHER_VERSION, failure_terms
from uptake.papers.failure_claims import failure_claims
from uptake.store.findings import failures as store


def judge_failures(
    connection: Connection, methods: Sequence[Method], starter_papers: Sequence[StarterPaper] = ()
) -> FailureFindings:
    """Reads only the papers that have changed."""
    failures = load_failures().failures
    rules = digest_of(MATCHER_VERSION, [(failure.slug, failure.terms) for failure in failures])
    before, sources = store.reading_digests(connection), {m.arxiv_id for m in methods if m.arxiv_id}
    digests, read = {}, {}
    for arxiv_id, text in store.paper_texts(connection, sources):
        digests[arxiv_id] = hashlib.sha256((rules + text).encode()).hexdigest()[:16]
        if digests[arxiv_id] != before.get(arxiv_id):
            read[arxiv_id] = failure_terms(text)
    stored = store.failures_by_paper(connection)
    named: dict[str, Sequence[str]] = {p.profile.arxiv_id: p.failures for p in starter_papers}
    named |= {paper: read.get(paper, stored.get(paper, ())) for paper in digests}
    claims = failure_claims(methods, named, {failure.slug for failure in failures})
    outdated = [paper for paper in before if before[paper] != digests.get(paper)]
    return FailureFindings(failures, claims, digests, read, outdated)
