"""Additions to the sample findings that give every figure of the audit something to show."""

import datetime as dt

from sqlalchemy import delete, update

from tests.support.sample_findings import (
    AREAL,
    TRL,
    VERL,
    add_methods,
    add_paper,
    day,
    finish_analysis,
    implementation,
    method,
)
from uptake.analysis.stand_in import StandIn
from uptake.domain.audit import (
    Basis,
    ChangeType,
    MethodStatement,
    ModelReport,
    ReviewedTraits,
    Usage,
)
from uptake.domain.frameworks import Framework
from uptake.domain.starter import Starter
from uptake.domain.threads import ThreadFinding
from uptake.pipeline.analysing.audit import judge_audit, read_full_texts
from uptake.pipeline.analysing.failures import judge_failures
from uptake.sources.arxiv.html import parse_page
from uptake.store.facts import audit as facts
from uptake.store.findings.audit import save_audit
from uptake.store.findings.failures import save_failures
from uptake.store.findings.implementations import load_findings
from uptake.store.operating.source_states import record_success
from uptake.store.rows import as_row, insert_all
from uptake.store.tables.findings import FrameworkRow, ImplementationRow
from uptake.store.tables.threads import ThreadFindingRow

FRAMEWORKS = [
    Framework(VERL, "verl", "verl", company="ByteDance"),
    Framework(TRL, "trl", "TRL", company="Hugging Face"),
    Framework(AREAL, "areal", "AReaL"),
]
OTHERS = [f"2507.0000{number}" for number in range(1, 6)]
NO_STARTER = StandIn(Starter(), [], [])
CREDIT = "A <Review>"
UNSERVED = "These words stay with arXiv."


def page(*sections, authors="A. Writer<br>Example University", abstract="We study RL."):
    """A paper as LaTeXML sets it. A section is a heading and a paragraph."""
    body = "".join(
        f'<section class="ltx_section" id="S{n}"><h2 class="ltx_title">{n} {heading}</h2>'
        f'<div class="ltx_para" id="S{n}.p1"><p class="ltx_p">{text}</p></div></section>'
        for n, (heading, text) in enumerate(sections, 1)
    )
    return (
        '<!DOCTYPE html><html><body><nav>Funded by NVIDIA</nav><article class="ltx_document">'
        f'<h1 class="ltx_title">A Paper</h1><div class="ltx_authors">{authors}</div>'
        f'<div class="ltx_abstract"><h6>Abstract</h6><p class="ltx_p">{abstract}</p></div>'
        f"{body}</article></body></html>"
    )


def add_pool(engine):
    """2025Q3 then holds GSPO, five papers that nobody took, and one that took 200 days."""
    with engine.begin() as connection:
        for arxiv_id in OTHERS:
            add_paper(connection, arxiv_id, f"=Paper <{arxiv_id}>", "We stop entropy collapse.")
        add_paper(connection, "2508.00001", "A Slow Start")
        add_paper(connection, "2508.00002", "An Application", kind="application")
        add_paper(connection, "2509.00001", "Huge: A Report", kind="other", model_report=True)
        add_methods(connection, [method("slow", "SlowPO", "2508.00001", "2025-08-24")])
        late = implementation("slow", TRL, None, landed="2026-03-12", by_author=True)
        insert_all(connection, ImplementationRow, [as_row(late)])
        connection.execute(update(FrameworkRow).filter_by(name=VERL).values(company="ByteDance"))
    rejudge(engine)


def add_threads(engine, repositories=(VERL, TRL, AREAL)):
    opened = dt.datetime.combine(day("2025-09-01"), dt.time(), dt.UTC)

    def thread(number, kind, outcome, mentions=(), arxiv_ids=(), failures=()):
        finding = ThreadFinding(
            VERL, number, VERL, False, "A title", kind, outcome, opened, opened, None, None, None,
            False, (), mentions, arxiv_ids, failures,
        )  # fmt: skip
        return as_row(finding)

    threads = [
        thread(1, "proposal", "declined", ("river",), (OTHERS[0],)),
        thread(2, "proposal", "open_unanswered", (), (OTHERS[0],)),
        thread(3, "failure_report", "open_answered", failures=("entropy_collapse",)),
    ]
    with engine.begin() as connection:
        connection.execute(delete(ThreadFindingRow))
        insert_all(connection, ThreadFindingRow, threads)
        for repository in repositories:
            record_success(connection, "threads", repository)
    rejudge(engine)


def rejudge(engine):
    """The audit's part of an analysis. A whole one would erase the sample's other findings."""
    read_full_texts(engine)
    with engine.begin() as connection:
        findings = load_findings(connection, [])
        save_failures(connection, judge_failures(connection, findings.methods))
        save_audit(connection, judge_audit(connection, FRAMEWORKS, findings, NO_STARTER))
        finish_analysis(connection)


def add_reviews(engine):
    """GSPO's paper is from a framework's company. One other paper was read in full."""
    traits = [
        ReviewedTraits("2507.18071", 30, ChangeType.COEFFICIENT, False, "ByteDance", CREDIT),
        ReviewedTraits("2508.00001", 7, ChangeType.TERM, True, "A university", CREDIT),
        ReviewedTraits(OTHERS[0], 7, ChangeType.TERM, True, "A university", CREDIT),
    ]
    statements = (MethodStatement("gspo", Usage.USED), MethodStatement("cispo", Usage.TRIED))
    report = ModelReport("2509.00001", "Huge", Basis.IMPORTED, statements, CREDIT)
    text = parse_page(page(("Setup", f"We train a 3B model. {UNSERVED}")).encode())
    with engine.begin() as connection:
        facts.save_reviewed_traits(connection, traits)
        facts.save_reviewed_reports(connection, [report])
        facts.save_full_text(connection, OTHERS[1], text)
    rejudge(engine)
