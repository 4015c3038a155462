"""Whose code a patch changes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from uptake.domain.patches import Edit, Guard
from uptake.domain.vocabulary import Tier
from uptake.matching.advisories.marks import Marks
from uptake.matching.advisories.purpose import central, is_about
from uptake.options.paths import tier_of
from uptake.options.words import phrases, words

T = TypeVar("T")

# A branch that more values than this take is shared code.
_MAX_ALTERNATIVES = 3
# A trainer in which this many other methods have options is shared code.
_GUESTS_OF_A_HOST = 4
# Frameworks name their shared code after these.
_NAMESAKES_OF_SHARED_CODE = {"ppo", "grpo"}
_OBJECTIVE = re.compile(
    r"loss|advantage|(?:^|_)(?:advs?|kl|jsd|returns|ratios?|divergence|baselines?)(?:_|$)", re.I
)
_SET_UP = re.compile(r"(?:^|_)(?:train|setup|main|init|run|validate|args|config|data\w*)(?:_|$)")
_EVALUATION = re.compile(r"(?:^|_)(?:eval|evaluate|evaluation|prediction|validation)(?:_|$)")
_ESTIMATOR = re.compile(r"advantage|(?:^|_)(?:adv|returns?)(?:_|$)")


class Attribution:
    """The methods of one repository."""

    def __init__(self, marks: Mapping[str, Marks], is_recipe_repository: bool) -> None:
        self._is_recipes = is_recipe_repository
        self._marks = marks
        self._by_condition = self._index(lambda own: own.conditions)
        self._by_registered = self._index(lambda own: own.registered)
        self._by_function = self._index(lambda own: own.functions)
        self._by_name = self._index(lambda own: own.names)
        self._by_stem = self._index(lambda own: own.stems)
        self._by_key = self._index(lambda own: own.keys)
        self._by_home = self._index(lambda own: own.homes)
        guests = self._index(lambda own: {occurrence.span.path for occurrence in own.occurrences})
        self._hosts = {path for path, found in guests.items() if len(found) > _GUESTS_OF_A_HOST}
        self._general = {t for t, own in marks.items() if own.names & _NAMESAKES_OF_SHARED_CODE}

    def methods(self, title: str, edits: Sequence[Edit]) -> dict[str, list[Edit]]:
        """The methods that a patch fixes, each with the edits to its code."""
        named = self._named(title)
        titled = named | _look_up(self._by_stem, phrases(title))
        owners = [self._owners(edit, named, titled) for edit in edits]
        if not any(owners):
            return {}
        found = defaultdict(list)
        for edit, targets, is_central in zip(edits, owners, central(edits, owners), strict=True):
            for target in targets:
                is_copy = tier_of(edit.path) is Tier.RECIPE or self._is_recipes
                is_copy = is_copy and self._marks[target].is_core
                if target in titled - self._general or (is_central and not is_copy):
                    found[target].append(edit)
        # A title that names one method says that the changes to others are on the way to it.
        meant = (named or titled) - self._general
        if meant & found.keys():
            return {target: found[target] for target in found if target in meant}
        return {t: own for t, own in found.items() if t in titled or is_about(title, own, edits)}

    def _owners(self, edit: Edit, named: set[str], titled: set[str]) -> set[str]:
        is_objective = any(_OBJECTIVE.search(name) for name in edit.names)
        owners = {
            target
            for guard in edit.guards
            for target in self._switched_on(guard)
            if is_objective or not self._is_broad(target)
        }
        # A branch for one method, in a function of another, is the first one's.
        owners = owners or self._of_function(edit, named)
        owners = owners or self._of_home(edit, named, is_objective)
        # Code that merely mentions a setting counts only where the title agrees.
        owners |= titled & _look_up(self._by_key, edit.new_names)
        by_stem = self._of_stem(edit)
        # Methods can share their code, as R2 and R3 do. The title or a condition may choose.
        values = (condition.partition("=")[2] for guard in edit.guards for condition in guard)
        chosen = named | owners | _look_up(self._by_name, values)
        return owners | (by_stem & chosen or by_stem)

    def _switched_on(self, guard: Guard) -> set[str]:
        if len(guard) > _MAX_ALTERNATIVES:
            return set()
        found = _look_up(self._by_condition, guard)
        for key, _, value in (condition.partition("=") for condition in guard):
            if "estimator" in key:
                found |= _look_up(self._by_name, [value.replace("_", "")])
                found |= _look_up(self._by_registered, [value])
        return found

    def _of_function(self, edit: Edit, named: set[str]) -> set[str]:
        found = _look_up(self._by_registered, edit.registered)
        found |= _look_up(self._by_function, [(edit.path, name) for name in edit.scope[:1]])
        is_variant = any("_type=" in condition for guard in edit.guards for condition in guard)
        for name in (name for name in edit.scope if not name[0].isupper()):
            if _ESTIMATOR.search(name):
                found |= self._named(name)
            elif not _SET_UP.search(name) and not is_variant:
                # A name may be in a function's by chance, as LOOP is in `agent_loop`.
                called = self._named(name) - self._general
                found |= called if _OBJECTIVE.search(name) else called & named
        return found

    def _of_stem(self, edit: Edit) -> set[str]:
        names = [edit.path.rpartition("/")[2].removesuffix(".py"), *edit.scope]
        found = (phrases(name) for name in names if "trainer" not in words(name))
        return _look_up(self._by_stem, frozenset().union(*found))

    def _of_home(self, edit: Edit, named: set[str], is_objective: bool) -> set[str]:
        """In a trainer or recipe that serves one method: its objective, or what the title names."""
        if edit.path in self._hosts or any(map(_EVALUATION.search, edit.scope)):
            return set()
        folders = [edit.path[: end + 1] for end, c in enumerate(edit.path) if c == "/"]
        found = _look_up(self._by_home, [edit.path, *folders]) - self._general
        if is_objective and any(map(_OBJECTIVE.search, edit.scope[-1:])):
            return found
        return {t for t in found & named if is_objective or not self._is_broad(t)}

    def _is_broad(self, target: str) -> bool:
        """Its name also stands on set-up code, which is not the method."""
        return target in self._general or self._marks[target].is_trainer

    def _named(self, text: str) -> set[str]:
        """Not GRPO in `dr_grpo`."""
        found = phrases(text) & self._by_name.keys()
        longest = [n for n in found if not any(n != other and n in other for other in found)]
        return _look_up(self._by_name, longest)

    def _index(self, keys: Callable[[Marks], Iterable[T]]) -> dict[T, set[str]]:
        index: dict[T, set[str]] = {}
        for target, marks in self._marks.items():
            for key in keys(marks):
                index.setdefault(key, set()).add(target)
        return index


def _look_up(index: Mapping[T, set[str]], keys: Iterable[T]) -> set[str]:
    return {target for key in keys if key in index for target in index[key]}
