"""The two rules that need only the option itself: the catalog's spellings, and names."""

from collections import defaultdict
from collections.abc import Mapping

from uptake.catalog.spellings import NAMED
from uptake.domain.vocabulary import name_key
from uptake.matching.codebase import Codebase, OptionOccurrence
from uptake.matching.known import Knowledge, MethodCandidate
from uptake.matching.linking.by_name import folder_name, name_uses
from uptake.matching.linking.homonyms import NamedOption, NameUsage
from uptake.matching.linking.links import MethodLink, Rank, Rule


def by_spelling(
    occurrence: OptionOccurrence, codebase: Codebase, knowledge: Knowledge
) -> list[MethodLink]:
    return [
        link
        for spelling, link in knowledge.spellings.matches(occurrence.span, occurrence.signature)
        if not (word := spelling.beside)
        or (word == NAMED and _is_named(link.target, codebase, knowledge))
        or any(
            word in other.signature.keys[0] or word == other.signature.value
            for other in codebase.neighbours(occurrence)
        )
    ]


def _is_named(target: str, codebase: Codebase, knowledge: Knowledge) -> bool:
    is_cited = knowledge.paper_of(target) in codebase.cited
    return is_cited or any(name_key(name) in codebase.titles for name in knowledge.names_of(target))


def name_usages(codebase: Codebase, knowledge: Knowledge) -> list[NameUsage]:
    uses = defaultdict(list)
    for occurrence in codebase.options:
        for use in name_uses(occurrence, knowledge.names):
            if use.is_whole or not by_spelling(occurrence, codebase, knowledge):
                uses[use.key].append(NamedOption(occurrence, use))
    return [NameUsage(codebase, name, named) for name, named in uses.items()]


def direct_links(
    occurrence: OptionOccurrence,
    codebase: Codebase,
    knowledge: Knowledge,
    meanings: Mapping[str, MethodCandidate],
) -> list[MethodLink]:
    """A spelling outranks a name that is only part of the option, or is that of its whole."""
    links = by_spelling(occurrence, codebase, knowledge)
    is_spelled = bool(links)
    wholes = {knowledge.whole_of(link.target) for link in links}
    for use in name_uses(occurrence, knowledge.names):
        meaning = meanings.get(use.key)
        if meaning is None or meaning.target in wholes:
            continue
        # `loss=ppo` is the clipped loss that most methods share; the catalog knows better keys.
        is_vague = meaning.is_common and use.rank == Rank.NAMED_VALUE
        # In another method's recipe it names a part of that one, as PRIME's reward model's `dpo`.
        if is_vague and folder_name(occurrence, meanings) not in (None, use.key):
            continue
        # A folder for GRPO holds the plug-ins of many papers.
        if use.rule is Rule.FOLDER and meaning.is_common and occurrence.span.cited_since:
            continue
        if use.is_whole or not (is_spelled or meaning.is_common):
            rank = Rank.COMMON_NAME_AS_VALUE if is_vague else use.rank
            links.append(MethodLink(meaning.target, use.rule, rank))
    return links
