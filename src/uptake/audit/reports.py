"""Which methods a model report says that it uses."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from uptake.audit.prose import own_passages, sentences
from uptake.domain.audit import FullText, MethodStatement, Usage
from uptake.domain.findings import Method
from uptake.domain.vocabulary import name_key
from uptake.names.finder import Finder

# From this size on, a model's report is counted.
LARGE_MODEL_BILLIONS = 100

_CLAUSE_END = re.compile(r";|,? (?:but|whereas|while|although|however|because|which)\b", re.I)
_CONTRAST = re.compile(
    r"\b(?:unlike|instead of|rather than|in contrast to|different from|compared? (?:to|with)"
    r"|in place of|than|without)\b[^,]*$|\breplac\w+ (?:(?!\bwith\b).)*$",
    re.IGNORECASE,
)
_USAGE_CUES = {
    Usage.DISCUSSED: r"\b(?:not|never|no longer|neither|remov|discard|drop|omit|abandon|future)",
    Usage.TRIED: r"\bwe (?:\w+ )?(?:tried|experimented|compared?|tested|ablated?|explored)\b",
    Usage.VARIANT: r"\b(?:inspired by|similar to|variant of|modif(?:y|ied)|adapt(?:ed)?)\b",
    Usage.USED: r"\bwe (?:\w+ ){0,2}?(?:use|adopt|employ|appl[yi]|utili[sz]e|follow|incorporate"
    r"|leverage|integrate|implement|enable|train|optimi[sz]e)\w*|\b(?:is|are|was|were) "
    r"(?:trained|optimi[sz]ed) (?:with|using|via)|\bour [\w -]{0,30}(?:uses|adopts|employs"
    r"|builds (?:up)?on|is based on)|^following\b.*\bwe\b",
}
_RANK = list(Usage).index


class ReportReader:
    def __init__(self, methods: Sequence[Method]) -> None:
        self._methods = {method.slug: method for method in methods}
        self._finder = Finder(methods, [])

    def statements(
        self, arxiv_id: str, written: dt.date, text: FullText
    ) -> tuple[MethodStatement, ...]:
        """The strongest that the report says of each method. Naming one is not using it."""
        found = [
            MethodStatement(self._methods[slug].name, usage, slug, passage.anchor)
            for passage in own_passages(text.passages)
            for sentence in sentences(passage.text)
            for slug, usage in self._usages(sentence, arxiv_id, written)
        ]
        strongest: dict[str | None, MethodStatement] = {}
        for stated in sorted(found, key=lambda statement: _RANK(statement.usage)):
            strongest.setdefault(stated.method, stated)
        return tuple(strongest.values())

    def _usages(
        self, sentence: str, arxiv_id: str, written: dt.date
    ) -> Iterable[tuple[str, Usage]]:
        for clause in _CLAUSE_END.split(sentence):
            for reference in self._finder.find(clause, written).references:
                if reference.method is None:
                    continue
                position = max(clause.casefold().find(reference.text.casefold()), 0)
                if self._methods[reference.method].arxiv_id == arxiv_id:
                    yield reference.method, Usage.OWN
                elif _CONTRAST.search(clause[:position]):
                    yield reference.method, Usage.DISCUSSED
                else:
                    cued = (u for u, cue in _USAGE_CUES.items() if re.search(cue, clause, re.I))
                    yield reference.method, next(cued, Usage.DISCUSSED)


class MethodNames:
    """Resolves the names of an imported file, such as `gspo` or `dapo_token_loss`."""

    def __init__(self, methods: Iterable[Method]) -> None:
        self._by_slug: dict[str, Method] = {}
        self._by_name: dict[str, list[Method]] = defaultdict(list)
        self._parts: dict[str | None, list[Method]] = defaultdict(list)
        for method in methods:
            self._by_slug[name_key(method.slug)] = method
            self._parts[method.part_of].append(method)
            for key in {name_key(name) for name in _names(method)}:
                self._by_name[key].append(method)

    def resolve(self, name: str) -> str | None:
        """None unless exactly one method fits."""
        if method := self._exactly(name):
            return method.slug
        first, *rest = _words(name) or [""]
        if not (whole := self._exactly(first)):
            return None
        # The rest picks one of its parts, or spells its name out.
        fitting = [
            part.slug
            for part in self._parts.get(whole.slug) or [whole]
            if any(set(rest) <= set(_words(spelling)) for spelling in _names(part))
        ]
        return fitting[0] if len(fitting) == 1 else None

    def _exactly(self, name: str) -> Method | None:
        named = self._by_name.get(name_key(name), [])
        return self._by_slug.get(name_key(name)) or (named[0] if len(named) == 1 else None)


def _names(method: Method) -> list[str]:
    return [name for name in (method.name, method.expansion, *method.aliases) if name]


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.casefold())
