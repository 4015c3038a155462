"""One framework's contribution rules, as a function of its files and its implementations."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator, Sequence
from textwrap import shorten

from uptake.contributing.demands import demands_in, is_about_methods
from uptake.contributing.places import precedents, says_where
from uptake.contributing.sentences import Sentence, sentences, without_comments
from uptake.contributing.stale import stale_periods
from uptake.domain.findings import Implementation
from uptake.domain.rules import (
    ContributionRules,
    Demand,
    Document,
    DocumentKind,
    PlacementRule,
    RuleFile,
    RuleFiles,
    StalePeriod,
    Strength,
    Topic,
)

_MAX_QUOTE_CHARACTERS = 400
_ON_CONTRIBUTING = re.compile(r"contribut(?!ors\b)", re.IGNORECASE)
_ONLY_AN_INCLUDE = re.compile(r"\s*@\S+\s*")


def contribution_rules(
    framework: str, as_of: dt.date, found: RuleFiles, implementations: Iterable[Implementation]
) -> ContributionRules:
    documents: list[Document] = []
    demands: list[Demand] = []
    places: list[PlacementRule] = []
    periods: list[StalePeriod] = []
    for file in sorted(found.files, key=_most_binding):
        document = Document(file.kind, file.path, was_read=file.text is not None)
        if file.text is None or file.kind is DocumentKind.ISSUE_TEMPLATE:
            documents.append(document)
        elif file.kind is DocumentKind.STALE_BOT:
            periods += (own := stale_periods(file.path, file.text))
            documents += [document] if own else []
        elif read := _sentences(file, file.text):
            said = _places(file, read)
            asked = [] if file.kind is DocumentKind.METHOD_GUIDE else list(_demands(file, read))
            places += said
            demands += asked
            if file.kind is DocumentKind.METHOD_GUIDE:
                documents += [
                    Document(file.kind, file.path, sentence.line) for sentence in said[:1]
                ]
            elif file.kind is not DocumentKind.README:
                documents.append(document)
            elif asked or all(document.kind is not DocumentKind.GUIDE for document in documents):
                documents.append(Document(file.kind, file.path, read[0].line))
    own_methods = (found for found in implementations if found.framework == framework)
    return ContributionRules(
        framework=framework,
        commit=found.commit,
        as_of=as_of,
        documents=tuple(documents),
        demands=tuple(sorted(demands, key=_to_show_first)),
        places=tuple(places),
        precedents=precedents(own_methods, as_of),
        stale_periods=tuple(periods),
    )


def _most_binding(file: RuleFile) -> tuple[int, int, str]:
    return list(DocumentKind).index(file.kind), file.path.count("/"), file.path


def _to_show_first(demand: Demand) -> tuple[int, bool, int]:
    for_agents = demand.document is DocumentKind.AGENT_RULES
    return list(Topic).index(demand.topic), for_agents, list(Strength).index(demand.strength)


def _sentences(file: RuleFile, text: str) -> list[Sentence]:
    if _ONLY_AN_INCLUDE.fullmatch(text):
        return []
    # A template gives its instructions in comments. Elsewhere a comment is withdrawn text.
    is_template = file.kind is DocumentKind.PULL_REQUEST_TEMPLATE
    read = list(sentences(text if is_template else without_comments(text)))
    if file.kind is DocumentKind.README:
        return [
            sentence for sentence in read if any(map(_ON_CONTRIBUTING.search, sentence.headings))
        ]
    return read


def _demands(file: RuleFile, read: Sequence[Sentence]) -> Iterator[Demand]:
    """For each topic the strongest sentence, and of equals one that speaks of methods."""
    found = [
        (topic, strength, sentence) for sentence in read for topic, strength in demands_in(sentence)
    ]
    found.sort(
        key=lambda demand: (list(Strength).index(demand[1]), not is_about_methods(demand[2]))
    )
    seen = set()
    for topic, strength, sentence in found:
        if topic not in seen:
            seen.add(topic)
            yield Demand(topic, strength, file.kind, file.path, sentence.line, _quote(sentence))


def _places(file: RuleFile, read: Sequence[Sentence]) -> list[PlacementRule]:
    """A sentence says more than a heading, so it goes first."""
    found = sorted(filter(says_where, read), key=lambda sentence: sentence.is_heading)
    return [PlacementRule(file.path, sentence.line, _quote(sentence)) for sentence in found[:1]]


def _quote(sentence: Sentence) -> str:
    # An answer means little without its question.
    text = f"{sentence.lead} {sentence.text}" if sentence.lead.endswith("?") else sentence.text
    return shorten(text, _MAX_QUOTE_CHARACTERS, placeholder=" …")
