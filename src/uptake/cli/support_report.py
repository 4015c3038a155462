"""One method in one framework, as rows of a report."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from uptake.cli.advisory_report import advisory_rows
from uptake.cli.output import IN_PART
from uptake.domain.objective import How
from uptake.domain.offers import Enable
from uptake.domain.vocabulary import IN_THE_CODE, Status, Tier
from uptake.queries.implementation.support import Support
from uptake.queries.thread.proposals import Proposal, leading

MAX_SETTINGS = 3
MAX_ISSUES = 3
MAX_BUG_REPORTS = 2
_REST = "which --verbose lists"
_TIERS = {
    Tier.DEFAULT: "On by default.",
    Tier.EXPERIMENTAL: "Experimental.",
    Tier.RECIPE: "As a recipe.",
}


def summary_rows(support: Support, verbose: bool) -> Iterator[list[str]]:
    """For a table of several."""
    yield [_where(support), _status(support), _as_of(support), _sentence(support, verbose)]
    yield from (["", "", "", line] for line in _summary_lines(support, verbose))


def status_rows(supports: Sequence[Support], verbose: bool = False) -> Iterator[list[str]]:
    """For a list of methods: the frameworks by status or, of one, its settings."""
    if len(supports) == 1:
        yield [_status(supports[0]), _sentence(supports[0], verbose)]
        yield from (["", line] for line in _summary_lines(supports[0], verbose))
        return
    in_order = sorted(
        supports, key=lambda support: (list(Status).index(support.status), support.is_partial)
    )
    for status, alike in groupby(in_order, _status):
        yield [status, ", ".join(support.short_name for support in alike)]


def answer_rows(support: Support, verbose: bool) -> Iterator[list[str]]:
    """The verdict with its date, the block to paste and the known issues."""
    yield [_status(support), f"{_where(support)}, {_as_of(support)}. {_sentence(support, verbose)}"]
    if support.enable:
        yield from _block(support, support.enable, verbose)
    if support.released_setting:
        yield ["", f"In {support.versions[-1].last}: {support.released_setting}"]
    if support.status == Status.AVAILABLE:
        yield from (
            ["Ignored", f"{key} is declared but never read"] for key in support.ignored_keys
        )
    yield from _known_issues(support, verbose)
    yield from _open_reports(support, verbose)
    if support.correction:
        yield ["Corrected", f"{support.correction.reason} {support.correction.link}"]
    yield from _proposals(support, verbose)
    if verbose:
        yield from _background(support)


def _summary_lines(support: Support, verbose: bool) -> Iterator[str]:
    if support.how is How.ALWAYS_ON:
        yield f"Always on{f' in {support.enable.entry}' if support.enable else ''}"
    else:
        shown = support.settings[:1] if support.basis == "detected" else support.settings
        if len(shown) > MAX_SETTINGS and not verbose:
            yield f"{shown[0].text} and {len(shown) - 1} more"
        else:
            yield from (setting.text for setting in shown)
    if status := support.issue_status:
        yield status.line if verbose else status.brief
    if support.proposals and not support.history:
        _, proposal = leading(support.proposals)
        yield proposal.deciding_url or proposal.url


def _block(support: Support, enable: Enable, verbose: bool) -> Iterator[list[str]]:
    label = "Always on" if support.how is How.ALWAYS_ON else "Setting" if support.how else "Nearest"
    for index, line in enumerate(enable.text.split("\n")):
        yield ["" if index else label, line]
    if keys := [setting.key for setting in enable.suggested]:
        is_whole = verbose or support.is_only_detected
        yield ["Suggested", ", ".join(key if is_whole else key.split(".")[-1] for key in keys)]
    yield from (["Note", caution] for caution in support.cautions)
    yield ["Basis", support.basis.words]


def _known_issues(support: Support, verbose: bool) -> Iterator[list[str]]:
    if status := support.issue_status:
        yield ["Issues", status.line]
        yield from advisory_rows("Known issue", status.own, None if verbose else MAX_ISSUES, _REST)
        if status.shared and verbose:
            yield ["Shared code", "`uptake explain` says which of its issues apply to your config."]


def _open_reports(support: Support, verbose: bool) -> Iterator[list[str]]:
    shown = support.open_issues[: None if verbose else MAX_BUG_REPORTS]
    for bug in shown:
        yield ["Reported", f"#{bug.number} {bug.title} ({bug.opened})"]
        yield ["", f"Not confirmed. It is {bug.note}: {bug.answer_url or bug.url}"]
        yield from (["", f"Linked fix, {fix.state}: {fix.url}"] for fix in bug.fixes)
    if more := len(support.open_issues) - len(shown):
        yield ["", f"and {more} more, {_REST}"]


def _proposals(support: Support, verbose: bool) -> Iterator[list[str]]:
    """Where a missing method is stuck is part of the verdict."""
    has_landed_since = support.history and support.status == Status.ABSENT
    if (
        support.proposals
        and support.status not in IN_THE_CODE
        and (verbose or not has_landed_since)
    ):
        shown = support.proposals if verbose else [leading(support.proposals)[1]]
        for proposal in shown:
            yield from _proposal(proposal, support.framework)
        if more := len(support.proposals) - len(shown):
            yield ["", f"and {more} more, {_REST}"]
    if not support.history and not support.threads_as_of:
        yield ["Threads", support.threads_so_far or "Not synced yet."]
    elif not support.history and not support.proposals:
        yield ["Threads", f"No title or opening post proposes it, as of {support.threads_as_of}."]


def _proposal(proposal: Proposal, framework: str) -> Iterator[list[str]]:
    yield ["Proposal", f"{proposal.label(framework)} {proposal.title} ({proposal.opened})"]
    yield ["", f"It {proposal.predicate}: {proposal.deciding_url or proposal.url}"]
    if proposal.code:
        yield ["", proposal.code.note]
        yield ["", proposal.code.fetch]


def _background(support: Support) -> Iterator[list[str]]:
    if support.example:
        yield ["Example", support.example.url]
        if support.is_only_detected:
            yield from (["", setting.text] for setting in support.example.companions)
    for change in support.notable_changes:
        yield ["Changed", f"{change.release}: {change.sentence.replace('`', '')}"]
    yield from (["Evidence", place.url] for place in support.evidence)


def _sentence(support: Support, verbose: bool) -> str:
    sentences = [support.note]
    if support.history and verbose:
        landing = support.history[0]
        bound = "on or before " if landing.date_is_upper_bound else ""
        sentences.append(f"{support.landing_words} {bound}{landing.date}.")
    if support.tier in _TIERS:
        sentences.append(_TIERS[support.tier])
    if support.correction:
        sentences.append("Corrected.")
    return " ".join(sentences)


def _status(support: Support) -> str:
    is_in_part = support.is_partial and support.status == Status.AVAILABLE
    return IN_PART if is_in_part else support.status


def _where(support: Support) -> str:
    return support.copy_label or f"{support.title} {support.release or ''}".strip()


def _as_of(support: Support) -> str:
    return f"as of {support.as_of}" if support.as_of else "not read"
