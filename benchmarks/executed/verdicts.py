"""What the outcomes of a wheel's trials say of its blocks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from benchmarks.executed.trials import Case, Trial

_FAILED = ("refused", "crashed")


@dataclass(frozen=True)
class Outcome:
    """`stage` is how far it got: unread, refused, loaded, crashed, ran, disagrees or agrees."""

    stage: str
    detail: str = ""
    result: Sequence[float] = ()


@dataclass
class Verdicts:
    counts: Counter[str] = field(default_factory=Counter)
    # Each fault, with whether Uptake had marked what it bears on as changed.
    faults: list[tuple[str, bool]] = field(default_factory=list)
    idle_keys: set[str] = field(default_factory=set)
    marks: dict[str, str] = field(default_factory=dict)


def judge(cases: Sequence[Case], outcomes: Mapping[Trial, Outcome]) -> Verdicts:
    verdicts = Verdicts()
    for case in cases:
        whole, kind = outcomes[case.trial], "blocks" if case.digest else "moves"
        verdicts.counts[kind] += 1
        verdicts.counts[f"{kind} loaded"] += whole.stage not in ("unread", "refused")
        faults = [_fault(case.name, case.trial, whole)]
        if whole.stage == "agrees":
            verdicts.counts[f"{kind} agree"] += 1
            idle = {key for key, less in case.without.items() if _same(whole, outcomes[less])}
            verdicts.counts.update(keys=len(case.without), mattered=len(case.without) - len(idle))
            verdicts.idle_keys |= idle
            faults += [
                _fault(f"{case.name} without {key}", less, outcomes[less])
                for key, less in case.without.items()
            ]
            was_exercised = not case.without or len(idle) < len(case.without)
            if case.digest and was_exercised and not case.is_in_doubt and not any(faults):
                verdicts.marks[case.name] = case.digest
        is_announced = case.is_block_in_doubt if whole.stage in _FAILED else case.is_in_doubt
        verdicts.faults += [(fault, is_announced) for fault in faults if fault]
    verdicts.counts.update(marked=len(verdicts.marks), faults=len(verdicts.faults))
    verdicts.counts["unannounced"] = sum(not is_in_doubt for _, is_in_doubt in verdicts.faults)
    return verdicts


def _fault(name: str, trial: Trial, outcome: Outcome) -> str | None:
    """A config that fails is no fault if Uptake would have objected to it."""
    is_unforeseen = outcome.stage in _FAILED and not trial.has_problems
    if is_unforeseen or outcome.stage == "disagrees":
        return f"{name}: {outcome.stage}: {outcome.detail}"
    return None


def _same(one: Outcome, other: Outcome) -> bool:
    pairs = zip(one.result, other.result, strict=False)
    return bool(other.result) and all(abs(first - second) < 1e-7 for first, second in pairs)
