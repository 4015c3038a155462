"""Save the failure catalog and what speaks of each failure."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from sqlalchemy import Connection, delete, select

from uptake.domain.failures import ClaimBasis, Failure, FailureFindings
from uptake.store.rows import batches, insert_all, replace_all
from uptake.store.tables.failures import (
    FailureRow,
    MethodFailureRow,
    PaperFailureReadingRow,
    PaperFailureRow,
)
from uptake.store.tables.papers import PaperFindingRow, PaperRow
from uptake.store.tables.starter import STARTER_PAPER_IDS


def save_failures(connection: Connection, findings: FailureFindings) -> None:
    replace_catalog(connection, findings.failures)
    forget_readings(connection, findings.outdated)
    add_readings(connection, findings.digests, findings.read)
    replace_claims(connection, findings.claims)


def replace_catalog(connection: Connection, failures: Sequence[Failure]) -> None:
    columns = ("slug", "title", "summary", "symptoms")
    rows = (
        {"position": position} | {name: getattr(failure, name) for name in columns}
        for position, failure in enumerate(failures)
    )
    replace_all(connection, FailureRow, rows)


def paper_texts(connection: Connection, also: Collection[str]) -> Iterator[tuple[str, str]]:
    """The id, and the title and abstract, of each paper that is in the pool or in `also`."""
    pool = connection.scalars(select(PaperFindingRow.arxiv_id).filter_by(in_pool=True))
    query = select(PaperRow.arxiv_id, PaperRow.title, PaperRow.abstract)
    for batch in batches(sorted({*pool, *also} - set(connection.scalars(STARTER_PAPER_IDS)))):
        for row in connection.execute(query.where(PaperRow.arxiv_id.in_(batch))).all():
            yield row.arxiv_id, f"{row.title}. {row.abstract}"


def reading_digests(connection: Connection) -> dict[str, str]:
    query = select(PaperFailureReadingRow.arxiv_id, PaperFailureReadingRow.digest)
    query = query.where(PaperFailureReadingRow.arxiv_id.not_in(STARTER_PAPER_IDS))
    return {row.arxiv_id: row.digest for row in connection.execute(query)}


def forget_readings(connection: Connection, arxiv_ids: Iterable[str]) -> None:
    for batch in batches(arxiv_ids):
        for model in (PaperFailureReadingRow, PaperFailureRow):
            connection.execute(delete(model).where(model.arxiv_id.in_(batch)))


def add_readings(
    connection: Connection, digests: Mapping[str, str], named: Mapping[str, Sequence[str]]
) -> None:
    """Record the failures that each paper of `named` names."""
    readings = ({"arxiv_id": paper, "digest": digests[paper]} for paper in named)
    insert_all(connection, PaperFailureReadingRow, readings)
    links = ({"arxiv_id": paper, "failure": slug} for paper in named for slug in named[paper])
    insert_all(connection, PaperFailureRow, links)


def failures_by_paper(connection: Connection) -> dict[str, list[str]]:
    found = defaultdict(list)
    for row in connection.execute(select(PaperFailureRow.arxiv_id, PaperFailureRow.failure)):
        found[row.arxiv_id].append(row.failure)
    return found


def replace_claims(connection: Connection, claims: Mapping[tuple[str, str], ClaimBasis]) -> None:
    """`claims` is keyed by method and failure."""
    rows = (
        {"method": method, "failure": failure, "basis": basis}
        for (method, failure), basis in claims.items()
    )
    replace_all(connection, MethodFailureRow, rows)
