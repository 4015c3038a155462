"""Which papers stand for those that were not included, since only a few can be read in full."""

import hashlib
from collections import Counter, defaultdict

from uptake.audit.pool import Pool
from uptake.domain.audit import quarter_of

SEED = "uptake-1"
OTHERS_PER_INCLUDED = 3


def matched_sample(pool: Pool) -> set[str]:
    """From each quarter, three other papers per included one, and the included ones among them.

    Papers are drawn in the order of a hash, so a new paper displaces at most one that was read.
    """
    included = {paper.arxiv_id for paper in pool.included}
    wanted = Counter(quarter_of(paper.submitted) for paper in pool.included)
    by_quarter = defaultdict(list)
    for paper in pool.general:
        by_quarter[quarter_of(paper.submitted)].append(paper.arxiv_id)
    sample = set()
    for quarter, count in wanted.items():
        left = count * OTHERS_PER_INCLUDED
        for arxiv_id in sorted(by_quarter[quarter], key=_draw):
            if not left:
                break
            sample.add(arxiv_id)
            left -= arxiv_id not in included
    return sample


def _draw(arxiv_id: str) -> bytes:
    return hashlib.sha256(f"{SEED}:{arxiv_id}".encode()).digest()
