"""How one method's code can be told from the rest of a repository."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from uptake.domain.code import OptionKind
from uptake.domain.vocabulary import name_key
from uptake.matching.codebase import OptionOccurrence
from uptake.matching.linking.links import LinkedOption, MethodLink, Rule
from uptake.matching.linking.signatures import Shape
from uptake.options.words import SWITCH_WORDS, phrases, words

_SUFFIXES = {"enable", "enabled", "mode", "type", "threshold", "cfg", "config", "path", "len"}


@dataclass
class Marks:
    """`conditions` are guards' alternatives that switch the method on, and `keys` its own settings.

    `names` and `stems` are phrases: what it is called, and what its settings call it. `homes` are
    the files of its trainers and the folders of its recipes.
    """

    names: set[str]
    is_core: bool
    occurrences: list[OptionOccurrence] = field(default_factory=list)
    conditions: set[str] = field(default_factory=set)
    keys: set[str] = field(default_factory=set)
    stems: set[str] = field(default_factory=set)
    registered: set[str] = field(default_factory=set)
    functions: set[tuple[str, str]] = field(default_factory=set)
    homes: set[str] = field(default_factory=set)
    is_trainer: bool = False

    @classmethod
    def of(cls, names: Iterable[str], is_core: bool, linked: Iterable[LinkedOption]) -> "Marks":
        marks = cls({"".join(words(name)) for name in names} - {""}, is_core)
        for occurrence, link in linked:
            marks.occurrences.append(occurrence)
            if link.rule is Rule.FOLDER:
                folders = [
                    f for f in occurrence.folders if marks.names & phrases(f.rpartition("/")[2])
                ]
                marks.homes.update(f"{folder}/" for folder in folders[:1])
            elif link.rule is not Rule.CONFIG_FILE:
                marks._add(occurrence, link)
        return marks

    def was_there_before(self, position: int) -> bool:
        return any(occurrence.span.covers(position - 1) for occurrence in self.occurrences)

    def _add(self, occurrence: OptionOccurrence, link: MethodLink) -> None:
        option, signature = occurrence.option, occurrence.signature
        if option.kind is OptionKind.ENTRY:
            self.registered.add(signature.value)
        elif signature.shape is Shape.CHOICE:
            self.conditions.update(
                f"{key}={signature.value}" for key in (signature.identity[0], *signature.keys)
            )
            if not signature.is_selector and name_key(signature.value) in self.names:
                self._add_stem(signature.identity[0])
        elif signature.shape is Shape.KEY:
            key = signature.identity[0]
            self.conditions.add(f"{key}=false" if link.value == "false" else key)
            if link.value != "false":
                self.keys.add(key)
                self._add_stem(key)
        elif signature.shape is Shape.FUNCTION:
            self.functions.add((occurrence.span.path, option.value))
        elif signature.shape is Shape.CLASS and self.names & phrases(option.value):
            if "trainer" in words(option.value):
                self.homes.add(occurrence.span.path)
                self.is_trainer = True
            else:
                self.functions.add((occurrence.span.path, option.value))

    def _add_stem(self, key: str) -> None:
        found = list(words(key))
        while found and found[0] in SWITCH_WORDS:
            del found[0]
        while found and found[-1] in _SUFFIXES:
            del found[-1]
        if len(found) > 1:
            self.stems.add("".join(found))
