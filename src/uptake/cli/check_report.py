"""The answer of `uptake check`, for a person to read."""

import re
from collections.abc import Sequence

from uptake.cli.output import say, say_table, warn
from uptake.cli.support_report import answer_rows, status_rows, summary_rows
from uptake.domain.vocabulary import Status, name_key
from uptake.queries.method.check import Check, Match, Named


def report(answer: Check, verbose: bool = False) -> None:
    if answer.framework:
        warn(
            f"“{answer.query}” is a framework. Name a method, with --framework {answer.framework}."
        )
    elif not answer.matches:
        warn(f"No method or stored paper matches “{answer.query}”.")
    elif answer.outcome == "ambiguous":
        say(f"“{answer.query}” is ambiguous. Ask again with one of these:", bold=True)
        say_table(
            [_key(match, answer.matches), _standing(match), _about(match)]
            for match in answer.matches
        )
    else:
        for index, match in enumerate(answer.matches):
            if index:
                say()
            report_match(match, verbose)
        _report_rest(answer, verbose)
    if answer.suggestions:
        warn(f"Did you mean {', '.join(near.method or '' for near in answer.suggestions)}?")


def report_match(match: Match, verbose: bool = False) -> None:
    say(heading(match), bold=True)
    if match.withdrawn_on:
        say(f"  The paper was withdrawn from arXiv on {match.withdrawn_on}.")
    if match.out_of_scope:
        say(f"  Out of scope, so its status is unknown. {match.out_of_scope}")
        return
    if len(match.frameworks) == 1:
        say_table(answer_rows(match.frameworks[0], verbose))
    else:
        say_table(row for support in match.frameworks for row in summary_rows(support, verbose))
        unread = [
            support
            for support in match.frameworks
            if not (support.history or support.threads_as_of)
        ]
        if unread:
            say(f"  Threads not synced yet: {', '.join(support.short_name for support in unread)}")
    _report_parts(match, verbose)
    _report_differences(match, verbose)


def heading(named: Named) -> str:
    """Of a summary, only the first sentence."""
    source = (
        f" (arXiv {named.arxiv_id})" if named.arxiv_id and named.arxiv_id not in named.name else ""
    )
    sentence = re.split(r"(?<=[a-z]{3})\. ", named.description or "")[0].rstrip(".")
    return f"{named.name}{f': {sentence}' if sentence else ''}{source}"


def _report_parts(match: Match, verbose: bool) -> None:
    """A profile's block for the whole already holds them."""
    whole, *others = match.frameworks
    is_pasted = whole.has_profiled_block and not whole.is_partial
    if not match.parts or (is_pasted and not (others or verbose)):
        return
    say()
    say("Its parts", bold=True)
    say_table(
        ["" if index else part.name, *row]
        for part in match.parts
        for index, row in enumerate(status_rows(part.frameworks, verbose))
    )


def _report_differences(match: Match, verbose: bool) -> None:
    """A profile's block already steers clear of what these warn of."""
    unguarded = [support.framework for support in match.frameworks if support.is_only_detected]
    for difference in match.differences:
        if verbose or any(map(difference.is_about, unguarded)):
            say()
            say(f"Note: {difference.note}")
            say_table([link] for link in difference.links if verbose)


def _report_rest(answer: Check, verbose: bool) -> None:
    if verbose and answer.others:
        say()
        say("Other methods of this name:")
        say_table([_key(other, answer.others), _about(other)] for other in answer.others)
    elif not (verbose or answer.matches[0].out_of_scope):
        count = len(answer.others)
        namesakes = f", and {count} other method{'s' * (count > 1)} of this name" * bool(count)
        is_overview = len(answer.matches[0].frameworks) > 1
        narrower = "--framework F[@VERSION] gives the whole block and the known issues. "
        say()
        say(f"{narrower * is_overview}--verbose adds the evidence{namesakes}.")


def _standing(match: Match) -> str:
    if match.out_of_scope:
        return "out of scope"
    if len(match.frameworks) == 1:
        return match.frameworks[0].status
    statuses = [support.status for support in match.frameworks]
    proposed = f", proposed in {count}" if (count := statuses.count(Status.PROPOSED)) else ""
    return f"available in {statuses.count(Status.AVAILABLE)}{proposed}"


def _key(named: Named, listed: Sequence[Named]) -> str:
    """What to ask for. A plain slug would be the shared name again, and a shared id the paper."""
    plain = name_key(named.method or named.name) == name_key(named.name)
    has_own_id = sum(other.arxiv_id == named.arxiv_id for other in listed) == 1
    return (named.arxiv_id if plain and has_own_id else None) or named.method or ""


def _about(named: Named) -> str:
    return (named.description or named.name) + (" (withdrawn)" if named.withdrawn_on else "")
