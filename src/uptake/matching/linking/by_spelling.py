"""Match options against the spellings in the catalog."""

import fnmatch
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from uptake.catalog.spellings import NAMED_THINGS, Spelling
from uptake.domain.code import OptionKind, Span
from uptake.matching.linking.links import MethodLink
from uptake.matching.linking.signatures import Shape, Signature, is_switch
from uptake.options.words import snake


@dataclass(frozen=True, slots=True)
class _Pattern:
    spelling: Spelling
    link: MethodLink
    key: re.Pattern[str]
    value: re.Pattern[str] | None
    literal: str

    def fits(self, signature: Signature) -> bool:
        names_a_thing = self.spelling.key in NAMED_THINGS
        if names_a_thing != (signature.shape not in (Shape.CHOICE, Shape.KEY)):
            return False
        if signature.value and not (self.value and self.value.match(signature.value)):
            return False
        if not signature.value and self.value and not self.spelling.is_switch:
            return False
        if self.spelling.key == "*":
            return signature.is_algorithmic
        # A wildcard must not reach across the container into a child key.
        keys = signature.keys[:1] if self.spelling.key.endswith("*") else signature.keys
        return any(self.key.match(key) for key in keys)


class SpellingIndex:
    def __init__(self, spellings: Iterable[tuple[Spelling, MethodLink]]) -> None:
        self._patterns = [_compile(spelling, link) for spelling, link in spellings]
        literals = sorted({re.escape(pattern.literal) for pattern in self._patterns})
        self._any_literal = re.compile("|".join(literals) or "(?!)")
        self._fitting: dict[Signature, list[_Pattern]] = {}

    def matches(self, span: Span, signature: Signature) -> Iterator[tuple[Spelling, MethodLink]]:
        if (fitting := self._fitting.get(signature)) is None:
            text = signature.value or signature.keys[-1]
            likely = self._patterns if self._any_literal.search(text) else []
            fitting = [
                pattern for pattern in likely if pattern.literal in text and pattern.fits(signature)
            ]
            self._fitting[signature] = fitting
        for pattern in fitting:
            if _kind_agrees(pattern.spelling, span):
                yield pattern.spelling, pattern.link


@lru_cache(maxsize=1 << 12)
def _compile(spelling: Spelling, link: MethodLink) -> _Pattern:
    value = spelling.value and "*".join(
        re.sub(r"[^_]+", lambda found: snake(found[0]), part) for part in spelling.value.split("*")
    )
    telling = spelling.key if spelling.is_switch or not value else value
    given = spelling.value if spelling.is_switch else spelling.suggested
    return _Pattern(
        spelling,
        link._replace(value=given),
        re.compile(fnmatch.translate(spelling.key)),
        re.compile(fnmatch.translate(value)) if value else None,
        max(telling.split("*"), key=len),
    )


def _kind_agrees(spelling: Spelling, span: Span) -> bool:
    kind = span.option.kind
    if kind is OptionKind.DOCUMENTED:
        # Help text outlives code, so it counts only where the catalog names the key.
        return spelling.key != "*"
    return not spelling.is_switch or kind is OptionKind.READ or is_switch(span)
