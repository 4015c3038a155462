"""Threads, pull-request heads, failures and rules, to add to `sample_findings`."""

import datetime as dt
from dataclasses import replace

from sqlalchemy import delete

from tests.support.sample_findings import AREAL, COMMIT, TRL, VERL, day, finish_analysis
from uptake.domain import rules
from uptake.domain.failures import ClaimBasis
from uptake.domain.threads import ThreadFinding
from uptake.domain.vocabulary import Outcome, ThreadKind
from uptake.store.findings import failures
from uptake.store.findings.audit import replace_coverage
from uptake.store.findings.rules import save_rules
from uptake.store.findings.threads import insert_findings, save_judged
from uptake.store.rows import insert_all, upsert
from uptake.store.tables.failures import PaperFailureRow
from uptake.store.tables.pulls import PullCoverageRow, PullFindingRow
from uptake.store.tables.sources import SourceStateRow

SYNCED = "2026-08-25"
COMMENT = f"https://github.com/{TRL}/issues/21#issuecomment-5"


def moment(text):
    return dt.datetime.fromisoformat(text).replace(tzinfo=dt.UTC)


def thread(number, outcome, *methods, framework=VERL, opened="2026-07-01", ended=None, **rest):
    is_closed = outcome not in ("open_answered", "open_unanswered", "unknown")
    end = moment(ended or "2026-07-10") if is_closed or ended else None
    found = ThreadFinding(
        framework, number, framework, False, f"Please add number {number}", ThreadKind.PROPOSAL,
        Outcome(outcome), moment(opened), moment(opened), end, end, None, False,
        methods, (), (), (),
    )  # fmt: skip
    return replace(found, **rest)


def head(number, method, framework=VERL, updated="2026-07-05", **rest):
    row = {"method": method, "repository": framework, "number": number, "framework": framework}
    row |= {"state": "unmerged", "title": "Add the loss", "option": f"loss={method}"}
    row |= {"path": "core/algos.py", "line": 7, "reason": "It is named so.", "head": "f6" * 20}
    row |= {"author": "someone", "started": day("2026-07-02"), "updated": day(updated)}
    row |= {"commits": 2, "files": 3, "additions": 88, "deletions": 7, "conflicts": 1}
    row |= {"mergeability": "conflicts", "conflicting_paths": ["core/algos.py"]}
    return row | {"tried_against": COMMIT, "tried_as_of": day("2026-08-20")} | rest


def set_proposals(engine, found=(), heads=(), synced=(VERL, TRL), on=SYNCED):
    with engine.begin() as connection:
        save_judged(connection, [])
        insert_findings(connection, found)
        connection.execute(delete(PullFindingRow))
        insert_all(connection, PullFindingRow, heads)
        replace_coverage(connection, {("threads", name): day(on) for name in synced})
        state = {"source": "threads", "succeeded_at": moment(on)}
        upsert(connection, SourceStateRow, [state | {"scope": name} for name in synced])
        counts = {"heads": 9, "read": 9, "merged": 0, "too_large": 0, "unreadable": 0}
        read = {"repository": VERL, "framework": VERL, "as_of": day("2026-08-20")}
        upsert(connection, PullCoverageRow, [read | counts])
        finish_analysis(connection)


def add_record(engine):
    _add_failures(engine)
    _add_rules(engine)
    report = {"kind": ThreadKind.FAILURE_REPORT, "failures": ("entropy_collapse",)}
    found = [
        thread(11, "open_unanswered", "twin-2602.00002", is_pull=True),
        thread(12, "stale_closed", opened="2026-01-05"),
        thread(13, "closed_other", "gspo", opened="2025-07-25", ended="2025-07-31"),
        thread(77, "merged", "gspo", opened="2025-07-26", ended="2025-07-30", is_pull=True),
        thread(21, "declined", "tis", framework=TRL, deciding_url=COMMENT, mentions=("dual-clip",)),
        thread(22, "open_answered", framework=TRL, title="Entropy falls to 0", **report),
    ]
    set_proposals(engine, found, [head(11, "twin-2602.00002"), head(31, "tis", AREAL)])


def _add_failures(engine):
    claims = dict.fromkeys(["clip-higher", "cispo", "twin"], ClaimBasis.CATALOG)
    claims |= dict.fromkeys(["tis", "river"], ClaimBasis.ABSTRACT)
    named = [{"failure": "entropy_collapse", "arxiv_id": x} for x in ("2606.27369", "2506.13585")]
    with engine.begin() as connection:
        failures.replace_claims(connection, {(x, "entropy_collapse"): claims[x] for x in claims})
        insert_all(connection, PaperFailureRow, named)


def _add_rules(engine):
    guide, agents = rules.DocumentKind.GUIDE, rules.DocumentKind.AGENT_RULES
    asked, required = rules.Strength.ASKED, rules.Strength.REQUIRED
    found = rules.ContributionRules(
        VERL,
        COMMIT,
        day("2026-08-20"),
        (rules.Document(guide, "CONTRIBUTING.md"), rules.Document(agents, "AGENTS.md")),
        (
            rules.Demand(rules.Topic.TESTS, asked, guide, "CONTRIBUTING.md", 8, "Add a test."),
            rules.Demand(rules.Topic.DOCS, required, agents, "AGENTS.md", 3, "You must write it."),
        ),
        (rules.PlacementRule("CONTRIBUTING.md", 20, "New losses go in `core`."),),
        (rules.Precedent(VERL, "core/algos.py", ("cispo",)),),
        (
            rules.StalePeriod(rules.Threads.ISSUES, "stale.yml", 4, 14, 16, ("pinned",)),
            rules.StalePeriod(rules.Threads.PULL_REQUESTS, "stale.yml", 9, 30),
        ),
    )
    with engine.begin() as connection:
        save_rules(connection, [found])
