"""A hold lists what a framework would lose: methods by slug, and releases as `@TAG`."""

import datetime as dt
from collections.abc import Iterable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class HeldFramework:
    framework: str
    since: dt.datetime
    methods_before: int
    dropped: list[str]


@dataclass(frozen=True)
class Baseline:
    """The analysis that the next one is compared with."""

    framework: str
    head: str
    with_all_layers: bool


@dataclass(frozen=True)
class HoldState:
    """Both are by framework."""

    holds: Mapping[str, HeldFramework]
    baselines: Mapping[str, Baseline]


def release_loss(tag: str) -> str:
    return f"@{tag}"


def split_losses(losses: Iterable[str]) -> tuple[list[str], list[str]]:
    """The slugs and the tags."""
    listed = list(losses)
    return [e for e in listed if e[0] != "@"], [e[1:] for e in listed if e[0] == "@"]
