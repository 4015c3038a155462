"""Work out which papers and methods speak of each failure."""

import hashlib
from collections import Counter
from collections.abc import Collection, Sequence

from sqlalchemy import Connection

from uptake.catalog.failures import load_failures
from uptake.domain.digests import digest_of
from uptake.domain.failures import ClaimBasis
from uptake.domain.findings import Method
from uptake.names.failures import MATCHER_VERSION, failure_terms
from uptake.store.findings import failures as store


def judge_failures(connection: Connection, methods: Sequence[Method]) -> None:
    """Replace the failure findings. Call it once the pool is up to date."""
    failures = load_failures().failures
    store.replace_catalog(connection, failures)
    _read_changed_papers(connection, {each.arxiv_id for each in methods if each.arxiv_id})

    named = store.failures_by_paper(connection)
    whole = [each for each in methods if each.arxiv_id and not each.part_of]
    methods_in = Counter(each.arxiv_id for each in whole)
    # An abstract that covers several methods does not say which of them helps with what.
    claims = {
        (each.slug, failure): ClaimBasis.ABSTRACT
        for each in whole
        if methods_in[each.arxiv_id] == 1
        for failure in named.get(each.arxiv_id or "", ())
    }
    known = {failure.slug for failure in failures}
    for each in methods:
        claims |= {(each.slug, slug): ClaimBasis.CATALOG for slug in each.failures if slug in known}
    store.replace_claims(connection, claims)


def _read_changed_papers(connection: Connection, sources: Collection[str]) -> None:
    terms = [(failure.slug, failure.terms) for failure in load_failures().failures]
    rules = digest_of(MATCHER_VERSION, terms)
    before = store.reading_digests(connection)
    digests, named = {}, {}
    for arxiv_id, text in store.paper_texts(connection, sources):
        digests[arxiv_id] = hashlib.sha256((rules + text).encode()).hexdigest()[:16]
        if digests[arxiv_id] != before.get(arxiv_id):
            named[arxiv_id] = failure_terms(text)
    outdated = [paper for paper in before if before[paper] != digests.get(paper)]
    store.forget_readings(connection, outdated)
    store.add_readings(connection, digests, named)
