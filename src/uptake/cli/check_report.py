"""The answer of `uptake check`, for a person to read."""

from collections.abc import Iterator, Sequence

from uptake.cli.advisory_report import advisory_rows
from uptake.cli.output import say, say_table, warn
from uptake.domain.objective import AnswerBasis, How
from uptake.domain.offers import Enable
from uptake.domain.vocabulary import Status, Tier, name_key
from uptake.queries.implementation.status import IN_THE_CODE
from uptake.queries.implementation.support import Support
from uptake.queries.method.check import Check, Match, Named
from uptake.queries.thread.proposals import Proposal, leading

MAX_OTHERS = 8
MAX_ISSUES = 8
MAX_BUG_REPORTS = 5


def report(answer: Check) -> None:
    if not answer.matches:
        warn(f"No method or stored paper matches “{answer.query}”.")
        if answer.suggestions:
            warn(f"Did you mean {', '.join(each.method or '' for each in answer.suggestions)}?")
    elif answer.outcome == "ambiguous":
        say(f"“{answer.query}” is ambiguous. Ask again with one of these:", bold=True)
        say_table(
            [_key(each, answer.matches), _standing(each), _about(each)] for each in answer.matches
        )
    else:
        for index, match in enumerate(answer.matches):
            if index:
                say()
            report_match(match)
        _report_others(answer.others)


def report_match(match: Match) -> None:
    source = f" (arXiv {match.arxiv_id})" if match.arxiv_id else ""
    description = f": {match.description}" if match.description else ""
    say(f"{match.name}{description.rstrip('.')}{source}", bold=True)
    if match.withdrawn_on:
        say(f"  The paper was withdrawn from arXiv on {match.withdrawn_on}.")
    if match.out_of_scope:
        say(f"  Out of scope, so its status is unknown. {match.out_of_scope}")
        return
    if len(match.frameworks) == 1:
        say_table(_particulars(match.frameworks[0]))
    else:
        say_table(row for support in match.frameworks for row in _rows(support))
        unread = [each for each in match.frameworks if not (each.history or each.threads_as_of)]
        if unread:
            say(f"  Threads not synced yet: {', '.join(each.short_name for each in unread)}")
    for part in match.parts:
        say()
        say(f"Part: {part.name} ({part.method})", bold=True)
        if len(part.frameworks) == 1:
            say_table(_rows(part.frameworks[0], with_issues=False))
        else:
            say_table(_by_status(part.frameworks))
    for difference in match.differences:
        say()
        say(f"Note: {difference.note}")
        say_table([link] for link in difference.links)


def _rows(support: Support, with_issues: bool = True) -> Iterator[list[str]]:
    yield [_where(support), support.status, _as_of(support), _sentence(support)]
    if support.issue_status and with_issues:
        yield ["", "", "", support.issue_status.line]
    if support.how is How.ALWAYS_ON:
        yield ["", "", "", f"Always on{f' in {support.enable.entry}' if support.enable else ''}"]
    elif support.settings:
        is_whole = support.basis is not AnswerBasis.DETECTED
        shown = support.settings if is_whole else support.settings[:1]
        yield from (["", "", "", setting.text] for setting in shown)
    if support.proposals and not support.history:
        _, proposal = leading(support.proposals)
        yield ["", "", "", proposal.deciding_url or proposal.url]


def _particulars(support: Support) -> Iterator[list[str]]:
    yield [support.status, f"{_where(support)}, {_as_of(support)}. {_sentence(support)}"]
    if support.issue_status:
        yield ["Issues", support.issue_status.line]
    if support.enable:
        yield from _block(support, support.enable)
    if support.released_setting:
        yield ["", f"In {support.versions[-1].last}: {support.released_setting}"]
    if support.status == Status.AVAILABLE:
        yield from (
            ["Ignored", f"{key} is declared but never read"] for key in support.ignored_keys
        )
    if support.example:
        yield ["Example", support.example.url]
        yield from (["", each.text] for each in support.example.companions)
    for change in support.setting_changes:
        yield ["Changed", f"{change.release}: {change.sentence.replace('`', '')}"]
    yield from _known_issues(support)
    yield from _open_reports(support)
    if support.correction:
        yield ["Corrected", f"{support.correction.reason} {support.correction.link}"]
    yield from (["Evidence", each.url] for each in support.evidence[:1])
    if support.status not in IN_THE_CODE:
        for proposal in support.proposals:
            yield from _proposal(proposal, support.framework)
    if support.threads_so_far:
        yield ["Threads", support.threads_so_far]
    elif not support.history and not support.threads_as_of:
        yield ["Threads", "Not synced yet."]
    elif not support.history and not support.proposals:
        yield ["Threads", f"No title or opening post proposes it, as of {support.threads_as_of}."]


def _block(support: Support, enable: Enable) -> Iterator[list[str]]:
    label = "Always on" if support.how is How.ALWAYS_ON else "Setting" if support.how else "Nearest"
    for index, line in enumerate(enable.text.split("\n")):
        yield ["" if index else label, line]
    if enable.suggested:
        yield ["Suggested", ", ".join(setting.key for setting in enable.suggested)]
    yield from (["Note", caution] for caution in support.cautions)
    yield ["Basis", support.basis.words]


def _known_issues(support: Support) -> Iterator[list[str]]:
    if status := support.issue_status:
        yield from advisory_rows("Known issue", status.own, MAX_ISSUES, "which --json lists")
        if status.shared:
            yield ["Shared code", "`uptake explain` says which of its issues apply to your config."]


def _open_reports(support: Support) -> Iterator[list[str]]:
    for bug in support.open_issues[:MAX_BUG_REPORTS]:
        yield ["Reported", f"#{bug.number} {bug.title} ({bug.opened})"]
        yield ["", f"Not confirmed. It is {bug.note}: {bug.answer_url or bug.url}"]
        yield from (["", f"Linked fix, {fix.state}: {fix.url}"] for fix in bug.fixes)
    if (more := len(support.open_issues) - MAX_BUG_REPORTS) > 0:
        yield ["", f"and {more} more, which --json lists"]


def _proposal(proposal: Proposal, framework: str) -> Iterator[list[str]]:
    yield ["Proposal", f"{proposal.label(framework)} {proposal.title} ({proposal.opened})"]
    yield ["", f"It {proposal.predicate}: {proposal.deciding_url or proposal.url}"]
    if proposal.code:
        yield ["", proposal.code.note]
        yield ["", proposal.code.fetch]


def _sentence(support: Support) -> str:
    sentences = [support.note]
    if support.history:
        landing = support.history[0]
        bound = "on or before " if landing.date_is_upper_bound else ""
        sentences.append(f"{support.landing_words} {bound}{landing.date}.")
    if support.tier not in (None, Tier.CORE):
        sentences.append(f"Tier: {support.tier}.")
    if support.correction:
        sentences.append("Corrected.")
    return " ".join(sentences)


def _by_status(supports: Sequence[Support]) -> Iterator[list[str]]:
    for status in Status:
        if names := [each.short_name for each in supports if each.status == status]:
            yield [status, ", ".join(names)]


def _report_others(others: Sequence[Named]) -> None:
    if others:
        say()
        say("Other methods of this name:")
        say_table([_key(each, others), _about(each)] for each in others[:MAX_OTHERS])
    if len(others) > MAX_OTHERS:
        say(f"  and {len(others) - MAX_OTHERS} more, which --json lists")


def _standing(match: Match) -> str:
    if match.out_of_scope:
        return "out of scope"
    if len(match.frameworks) == 1:
        return match.frameworks[0].status
    statuses = [each.status for each in match.frameworks]
    proposed = f", proposed in {count}" if (count := statuses.count(Status.PROPOSED)) else ""
    return f"available in {statuses.count(Status.AVAILABLE)}{proposed}"


def _key(named: Named, listed: Sequence[Named]) -> str:
    """What to ask for. A plain slug would be the shared name again, and a shared id the paper."""
    plain = name_key(named.method or named.name) == name_key(named.name)
    has_own_id = sum(each.arxiv_id == named.arxiv_id for each in listed) == 1
    return (named.arxiv_id if plain and has_own_id else None) or named.method or ""


def _about(named: Named) -> str:
    return (named.description or named.name) + (" (withdrawn)" if named.withdrawn_on else "")


def _where(support: Support) -> str:
    return support.copy_label or f"{support.title} {support.release or ''}".strip()


def _as_of(support: Support) -> str:
    return f"as of {support.as_of}" if support.as_of else "not read"
