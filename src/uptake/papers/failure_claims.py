"""Which methods claim to address which failure."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from uptake.domain.failures import ClaimBasis
from uptake.domain.findings import Method


def failure_claims(
    methods: Sequence[Method], named: Mapping[str, Sequence[str]], known: Collection[str]
) -> dict[tuple[str, str], ClaimBasis]:
    """By method and failure. `named` has the failures that each paper's abstract names."""
    wholes = [method for method in methods if method.arxiv_id and not method.part_of]
    methods_in = Counter(method.arxiv_id for method in wholes)
    # An abstract that covers several methods does not say which of them helps with what.
    by_abstract = {
        (method.slug, failure): ClaimBasis.ABSTRACT
        for method in wholes
        if methods_in[method.arxiv_id] == 1
        for failure in named.get(method.arxiv_id or "", ())
    }
    listed = ((method.slug, f) for method in methods for f in method.failures if f in known)
    return by_abstract | dict.fromkeys(listed, ClaimBasis.CATALOG)
