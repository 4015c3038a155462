"""A method's status in a version that was not analysed: a commit, a dev version, a folder."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from uptake.domain.offers import ProfiledOffer
from uptake.domain.schema import Schema, SchemaKey
from uptake.domain.trees import SourceTree
from uptake.domain.usage import Setting
from uptake.domain.vocabulary import IN_THE_CODE, Change, Status, name_key
from uptake.status.case import Case
from uptake.status.reasons import Reason, ReasonCode, Verdict
from uptake.status.verdict import decide

_NUMBER_OR_SWITCH = re.compile(r"true|false|-?[\d.]+(?:e-?\d+)?|<\w+>|", re.IGNORECASE)


@dataclass(frozen=True)
class CopyCase:
    """`neighbours` are the versions that stand in for it, by tag, with None for the branch.

    `schema` and `tree` are its own, if read. `commits` are those that it is known to hold.
    `selectors` are the settings by which the framework's other methods are chosen.
    """

    neighbours: Mapping[str | None, Schema | None]
    schema: Schema | None = None
    tree: SourceTree | None = None
    commits: Collection[str] = ()
    is_placed: bool = True
    adds_keys: bool = False
    selectors: Sequence[Setting] = ()
    # How a profile offers the method in it, or in the release that stands in.
    offer: ProfiledOffer | None = None


@dataclass(frozen=True)
class CopyVerdict:
    """`release` is the version whose findings give the details."""

    verdict: Verdict
    release: str | None
    settings: tuple[Setting, ...] = ()


def decide_for_copy(case: Case, copy: CopyCase, method_name: str) -> CopyVerdict:
    """A rule that holds in the copy's own code says more than its keys do."""
    decided, offer = _without_profile(case, copy, method_name), copy.offer
    if offer and offer.place and offer.enable.is_whole and not offer.enable.true_of:
        return replace(decided, verdict=Verdict.of(Status.AVAILABLE, Reason(ReasonCode.SAME_CODE)))
    return decided


def _without_profile(case: Case, copy: CopyCase, method_name: str) -> CopyVerdict:
    """Its own keys decide. Where they cannot, its neighbours do if they agree."""
    verdicts = {tag: decide(case, tag) for tag in copy.neighbours}
    having = [tag for tag, verdict in verdicts.items() if verdict.status in IN_THE_CODE]
    lacking = [tag for tag in verdicts if tag not in having]
    nearest = next(iter(verdicts))
    if copy.schema and (found := _by_keys(case, copy, copy.schema, having, method_name)):
        return found
    if having and lacking and (holds := _holds_landing(case, copy)) is not None:
        having, lacking = (having, []) if holds else ([], lacking)
    for tag in having:
        if lacked := _lacked(case, copy, tag, verdicts[tag]):
            return _unknown(nearest, Reason(ReasonCode.NOT_AMONG_ITS_KEYS, subject=lacked))
    if not copy.is_placed or (copy.adds_keys and lacking):
        return _unknown(nearest, Reason(ReasonCode.COPY_DIFFERS))
    if having and lacking:
        has, lacks = (tag or "the default branch" for tag in (having[0], lacking[0]))
        return _unknown(nearest, Reason(ReasonCode.NEIGHBOURS_DIFFER, has, lacks))
    doubtful = [tag for tag in lacking if verdicts[tag].status is Status.UNKNOWN]
    tag = (having or doubtful or lacking)[0]
    status = Status.AVAILABLE if having else verdicts[tag].status
    reasons = (*verdicts[tag].reasons, Reason(ReasonCode.JUDGED_BY, tag or "the default branch"))
    verdict = replace(verdicts[tag], status=status, reasons=reasons)
    return CopyVerdict(verdict, tag, _settings(case, tag) if having else ())


def _lacked(case: Case, copy: CopyCase, tag: str | None, verdict: Verdict) -> str | None:
    """The setting or the file by which a neighbour has the method, if the copy is without it."""
    settings = [s for s in _settings(case, tag) if _takes(copy.neighbours[tag], s) is not False]
    taken = [_takes(copy.schema, setting) for setting in settings]
    if False in taken:
        return settings[taken.index(False)].text
    if taken and taken[0]:
        return None
    paths = [e.path for e in verdict.evidence if e.repository == case.coverage.framework]
    return paths[0] if paths and copy.tree and not any(map(copy.tree.locate, paths)) else None


def _by_keys(
    case: Case, copy: CopyCase, schema: Schema, having: list[str | None], method_name: str
) -> CopyVerdict | None:
    nearest = (having or list(copy.neighbours))[0]
    # A setting that a neighbour takes without having the method proves nothing.
    without = [other for tag, other in copy.neighbours.items() if tag not in having]
    for tag in dict.fromkeys([*having, None, *reversed(case.usable_releases)]):
        settings = _settings(case, tag)
        taken = [_takes(schema, setting) for setting in settings]
        is_telling = any(
            is_taken and all(_takes(other, setting) is False for other in without)
            for setting, is_taken in zip(settings, taken, strict=True)
        )
        if is_telling and taken[0] and False not in taken:
            verdict = Verdict.of(Status.AVAILABLE, Reason(ReasonCode.AMONG_ITS_KEYS))
            return CopyVerdict(verdict, nearest, settings)
    for setting in _named_choices(schema, copy.selectors, method_name):
        if not having and all(_takes(other, setting) is False for other in without):
            verdict = Verdict.of(Status.AVAILABLE, Reason(ReasonCode.NAMED_BY_A_CHOICE))
            return CopyVerdict(verdict, nearest, (setting,))
    return None


def _named_choices(schema: Schema, selectors: Sequence[Setting], name: str) -> Iterator[Setting]:
    for selector in selectors:
        for choice in (choice for key in _keys(schema, selector) for choice in key.choices):
            before, found, after = selector.text.rpartition(selector.value)
            if found and isinstance(choice, str) and name_key(choice) == name_key(name):
                yield replace(selector, value=choice, text=before + choice + after)


def _takes(schema: Schema | None, setting: Setting) -> bool | None:
    """None where its keys cannot tell, as for a word that the key's choices do not list."""
    if not (schema and schema.entry_points):
        return None
    if setting.names_program:
        return schema.entry_point(setting.value) is not None
    keys = [key for key in _keys(schema, setting) if key.read is not False]
    if not keys:
        return None if schema.unread_files else False
    if _NUMBER_OR_SWITCH.fullmatch(setting.value):
        return True
    choices = {str(choice) for key in keys for choice in key.choices}
    return setting.value in choices if choices else None


def _keys(schema: Schema, setting: Setting) -> Iterator[SchemaKey]:
    name = setting.key.lstrip("+")
    bare = name.lstrip("-")
    for entry in schema.entry_points:
        for keys in (entry.keys, *(variant.keys for variant in entry.variants)):
            for spelling in {name, bare, f"--{bare}", bare.replace("-", "_")} & keys.keys():
                yield keys[spelling]


def _holds_landing(case: Case, copy: CopyCase) -> bool | None:
    """Only for a method that landed once, in the framework's own repository, and stayed."""
    found = case.found.implementation
    if not (found and copy.commits) or found.repository != found.framework:
        return None
    is_plain = all(event.change is not Change.REMOVED for event in found.events)
    return found.commit in copy.commits if is_plain and not found.date_is_upper_bound else None


def _settings(case: Case, tag: str | None) -> tuple[Setting, ...]:
    source = case.found.states.get(tag) if tag else case.found.implementation
    return source.settings if source and source.status in IN_THE_CODE else ()


def _unknown(nearest: str | None, reason: Reason) -> CopyVerdict:
    return CopyVerdict(Verdict.of(Status.UNKNOWN, reason), nearest)
