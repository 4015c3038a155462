"""Find the names of methods in options."""

from collections.abc import Container, Iterator
from functools import cache, lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from uptake.domain.code import OptionKind
from uptake.domain.vocabulary import name_key
from uptake.matching.codebase import OptionOccurrence
from uptake.matching.linking.links import Rank, Rule
from uptake.matching.linking.signatures import Shape, Signature, is_switch
from uptake.options.words import (
    ALGORITHM_WORDS,
    LONGEST_NAME_WORDS,
    SWITCH_WORDS,
    is_infrastructure,
    words,
)

_AROUND_A_NAME = SWITCH_WORDS | {"with", "loss", "pref"}
_CLASS_ENDINGS = {"trainer", "learner", "algorithm", "loss", "estimator"}
_CLASS_FILLERS = _CLASS_ENDINGS | {"ray", "advantage", "megatron", "fn"}
_SCRIPT_WORDS = {"main", "run", "train", "start", "tune", "trainer", "training", "pipeline"}
_CODE_IN_A_RECIPE = (OptionKind.ENTRYPOINT, OptionKind.CLASS, OptionKind.FUNCTION, OptionKind.ENTRY)
_NOT_TRAINING = frozenset(
    "data dataset datasets preprocess prepare eval convert plot server split utils".split()  # noqa: SIM905
)


class NameUse(NamedTuple):
    """Where `is_whole` is false, the name is only part of an identifier."""

    key: str
    rank: int
    is_whole: bool
    rule: Rule = Rule.NAME


def name_uses(occurrence: OptionOccurrence, names: Container[str]) -> Iterator[NameUse]:
    option, signature = occurrence.option, occurrence.signature
    if option.kind is OptionKind.DOCUMENTED:
        return
    if option.kind is OptionKind.DEFAULT and (stem := _stem_key(occurrence.span.path)) in names:
        yield NameUse(stem, Rank.ENTRYPOINT, True, Rule.CONFIG_FILE)
    if (
        signature.shape is Shape.KEY
        and "_" not in signature.keys[0]
        and not is_switch(occurrence.span)
    ):
        return
    in_recipe = option.kind in _CODE_IN_A_RECIPE and occurrence.folders
    if (in_recipe or signature.shape is Shape.ENTRYPOINT) and _NOT_TRAINING & set(
        words(occurrence.span.path)
    ):
        return
    # Longest first, so that `dr_grpo` is not also GRPO.
    own_name = _repository_key(occurrence.facts.name)
    use = next((use for use in _possible_uses(signature, own_name) if use.key in names), None)
    if use and use.key != own_name:
        yield use
    if in_recipe and (key := folder_name(occurrence, names)):
        rank = Rank.NAMED_SWITCH if signature.shape is Shape.ENTRYPOINT else Rank.CLASS
        yield NameUse(key, rank, True, Rule.FOLDER)
    elif signature.shape is Shape.ENTRYPOINT and _SCRIPT_WORDS.issuperset(words(signature.value)):
        # A script called `main` goes by its folder: `apps/grpo/main.py`.
        key = name_key(PurePosixPath(occurrence.span.path).parent.name)
        if key in names and key != own_name:
            yield NameUse(key, Rank.ENTRYPOINT, True)


def folder_name(occurrence: OptionOccurrence, names: Container[str]) -> str | None:
    """The name that the innermost named recipe folder carries."""
    folders = (words(folder.rpartition("/")[2]) for folder in reversed(occurrence.folders))
    keys = ("".join(word for word in folder if word not in _SCRIPT_WORDS) for folder in folders)
    return next((key for key in keys if key in names), None)


@cache
def _stem_key(path: str) -> str:
    return name_key(PurePosixPath(path).stem)


@cache
def _repository_key(repository: str) -> str:
    return name_key(repository.partition("/")[2])


@lru_cache(maxsize=1 << 17)
def _possible_uses(signature: Signature, own_name: str) -> list[NameUse]:
    parts = signature.value.split("_")
    if signature.shape is Shape.CHOICE and signature.is_selector:
        return [NameUse("".join(parts), Rank.NAMED_VALUE, True), *_runs(parts, Rank.NAME_IN_VALUE)]
    if signature.shape is Shape.CLASS and not _CLASS_ENDINGS.isdisjoint(parts[-2:]):
        # A framework puts its own name on the trainers that it wraps.
        name = "".join(word for word in parts if word not in _CLASS_FILLERS)
        return [NameUse(name.removeprefix(own_name), Rank.CLASS, True)]
    if signature.shape is Shape.FUNCTION and parts[-1] == "function":
        # Written to be plugged in by its path.
        return [NameUse("".join(parts[:-1]), Rank.CLASS, False)]
    if signature.shape is Shape.ENTRYPOINT:
        parts = [word for word in parts if word not in _SCRIPT_WORDS]
        prefixes = ("".join(parts[:end]) for end in range(len(parts), 0, -1))
        return [NameUse(prefix, Rank.ENTRYPOINT, True) for prefix in prefixes]
    if signature.shape is Shape.KEY and not is_infrastructure(signature.keys[0]):
        parts = signature.keys[0].split("_")
        rest = [word for word in parts if word not in _AROUND_A_NAME]
        switch = [NameUse("".join(rest), Rank.NAMED_SWITCH, False)] if rest != parts else []
        # A parameter of a method starts with its name: `sapo_tau`, but not `norm_adv_in_grpo`.
        prefixes = ("".join(rest[:end]) for end in range(min(len(rest), 4), 0, -1))
        return [*switch, *(NameUse(prefix, Rank.NAME_IN_KEY, False) for prefix in prefixes)]
    return []


def _runs(parts: list[str], rank: int) -> Iterator[NameUse]:
    for length in range(min(len(parts) - 1, LONGEST_NAME_WORDS), 0, -1):
        for start in range(len(parts) - length + 1):
            run = parts[start : start + length]
            if not ALGORITHM_WORDS.issuperset(run):
                yield NameUse("".join(run), rank, False)
