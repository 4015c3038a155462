"""Sort arriving records into those that are stored and those that are set aside."""

from collections.abc import Collection, Iterable, Set
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from uptake.domain.papers import Paper
from uptake.papers.scope import abridged, is_on_topic
from uptake.store.facts.papers import load_papers, save_papers, stored_ids
from uptake.store.facts.set_aside import load_set_aside, set_aside


@dataclass(frozen=True, slots=True)
class Intake:
    stored: int
    changed: int


def take_in(
    connection: Connection,
    papers: Iterable[Paper],
    wanted: Set[str],
    *,
    tells_of_withdrawals: bool = False,
) -> Intake:
    """A paper that is stored stays stored, whatever its later versions mention."""
    arriving = {paper.arxiv_id: paper for paper in papers}
    known = load_papers(connection, arriving)
    if not tells_of_withdrawals:
        for arxiv_id, paper in known.items():
            arriving[arxiv_id] = replace(arriving[arxiv_id], withdrawn_on=paper.withdrawn_on)
    kept, passed_over = [], []
    for arxiv_id, paper in arriving.items():
        if arxiv_id in known or arxiv_id in wanted or is_on_topic(paper):
            kept.append(paper)
        else:
            passed_over.append(abridged(paper))
    changed = [paper for paper in kept if known.get(paper.arxiv_id) != paper]
    save_papers(connection, changed)
    set_aside(connection, passed_over)
    return Intake(len(kept), len(changed))


def recall_set_aside(connection: Connection, wanted: Collection[str]) -> None:
    """Store the `wanted` papers that an earlier import or harvest passed over."""
    missing = set(wanted) - stored_ids(connection, wanted)
    save_papers(connection, load_set_aside(connection, missing))
