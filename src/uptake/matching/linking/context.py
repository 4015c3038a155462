"""What a rule is given. A rule only reads it, and yields evidence for the resolver to weigh."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from uptake.matching.codebase import Codebase, OptionOccurrence
from uptake.matching.known import Knowledge
from uptake.matching.linking.learning import Aliases
from uptake.matching.linking.links import LinkedOption


@dataclass(frozen=True)
class RuleContext:
    """`linked` is what surer rules have settled. `names` are those whose meaning here is sure."""

    codebase: Codebase
    knowledge: Knowledge
    linked: Sequence[LinkedOption]
    unlinked: Sequence[OptionOccurrence]
    aliases: Aliases
    names: Mapping[str, str]


InferenceRule = Callable[[RuleContext], Iterator[LinkedOption]]
