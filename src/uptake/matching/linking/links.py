"""Why an option is taken to be a method."""

from enum import Enum
from typing import NamedTuple

from uptake.matching.codebase import OptionOccurrence


class Rule(Enum):
    """The value completes the sentence shown as evidence."""

    NAME = "carries the method's name"
    SPELLING = "is a usual spelling of the method"
    CITATION = "was added with a citation of the method's paper beside it"
    COMMIT = "was added by a commit about the method"
    DOCS = "arrived with docs that give it as the setting for the method's paper"
    NOTE = "is described as the method"
    ALIAS = "is how another framework spells the method"
    RENAME = "was renamed to an option of the method"
    FOLDER = "is in a recipe folder that carries the method's name"
    SETTLED = "is given as the method by this instance's catalog"
    CONFIG_FILE = "is in a config file that carries the method's name"


class Rank:
    """How well an option serves as the setting to show; lower is better."""

    NAMED_VALUE = 0
    NAMED_SWITCH = 5
    SPELLING = 10
    COMMON_NAME_AS_VALUE = 30
    INFERRED = 35
    NAME_IN_VALUE = 40
    NAME_IN_KEY = 50
    ENTRYPOINT = 55
    CLASS = 60
    RELATED = 70


class MethodLink(NamedTuple):
    """`target` is a catalog slug, or the arXiv id of a discovered method.

    `value` is what to give a key that has no value of its own.
    """

    target: str
    rule: Rule
    rank: int
    value: str | None = None


class LinkedOption(NamedTuple):
    """What a rule gives as evidence, and what the resolver accepts."""

    occurrence: OptionOccurrence
    link: MethodLink
