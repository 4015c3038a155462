"""Match options against the spellings in the catalog."""

import fnmatch
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from uptake.catalog.spellings import NAMED_THINGS, Spelling
from uptake.domain.code import OptionKind, Span
from uptake.matching.linking.forms import Form, Shape, is_switch
from uptake.matching.linking.links import Link
from uptake.options.words import snake


@dataclass(frozen=True, slots=True)
class _Pattern:
    spelling: Spelling
    link: Link
    key: re.Pattern[str]
    value: re.Pattern[str] | None
    literal: str

    def fits(self, form: Form) -> bool:
        names_a_thing = self.spelling.key in NAMED_THINGS
        if names_a_thing != (form.shape not in (Shape.CHOICE, Shape.KEY)):
            return False
        if form.value and not (self.value and self.value.match(form.value)):
            return False
        if not form.value and self.value and not self.spelling.is_switch:
            return False
        if self.spelling.key == "*":
            return form.is_algorithmic
        # A wildcard must not reach across the container into a child key.
        keys = form.keys[:1] if self.spelling.key.endswith("*") else form.keys
        return any(self.key.match(key) for key in keys)


class SpellingIndex:
    def __init__(self, spellings: Iterable[tuple[Spelling, Link]]) -> None:
        self._patterns = [_compile(spelling, link) for spelling, link in spellings]
        literals = sorted({re.escape(each.literal) for each in self._patterns})
        self._any_literal = re.compile("|".join(literals) or "(?!)")
        self._fitting: dict[Form, list[_Pattern]] = {}

    def matches(self, span: Span, form: Form) -> Iterator[tuple[Spelling, Link]]:
        if (fitting := self._fitting.get(form)) is None:
            text = form.value or form.keys[-1]
            likely = self._patterns if self._any_literal.search(text) else []
            fitting = [each for each in likely if each.literal in text and each.fits(form)]
            self._fitting[form] = fitting
        for pattern in fitting:
            if _kind_agrees(pattern.spelling, span):
                yield pattern.spelling, pattern.link


def _compile(spelling: Spelling, link: Link) -> _Pattern:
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
