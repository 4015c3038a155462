"""An advisory in words."""

import json

from pydantic import JsonValue

from uptake.domain.advisories import Advisory, AdvisoryKind, CodeArea

_AREAS = {
    CodeArea.CORRECTION: "the sampler correction",
    CodeArea.KL: "the KL term",
    CodeArea.ADVANTAGE: "the advantage",
    CodeArea.LOSS: "the loss",
    CodeArea.REWARD: "the reward",
    CodeArea.LOGPROB: "log-probabilities",
    CodeArea.MASK: "a mask",
    CodeArea.DEFAULT: "a default",
}
_SIGNS = {"not": "is not", "above": ">", "below": "<", "at_least": "≥", "at_most": "≤"}


def sentence(advisory: Advisory) -> str:
    """The starter findings hold no commit's title."""
    if said := advisory.summary or advisory.title:
        return said
    what = "A change" if advisory.kind is AdvisoryKind.CHANGE else "A fix"
    area = f" to {_AREAS[advisory.area]}" if advisory.area in _AREAS else ""
    return f"{what}{area}, in {advisory.path}"


def condition_words(advisory: Advisory) -> str | None:
    """Which runs it bears on, beyond its methods."""
    parts = [f"in {' or '.join(advisory.trainers)}"] if advisory.trainers else []
    if advisory.when:
        tables = (" and ".join(_condition(*pair) for pair in t.items()) for t in advisory.when)
        parts.append(f"where {', or '.join(tables)}")
    if advisory.unset:
        parts.append(f"unless `{advisory.unset[0]}` is set")
    said = ", ".join(parts)
    return " ".join(filter(None, (said and f"{said[0].upper()}{said[1:]}.", advisory.only))) or None


def affected_words(advisory: Advisory) -> str:
    if not (tags := advisory.affected):
        return "On the default branch" if advisory.branch_lacks else "In no release"
    span = tags[0] + (f" to {tags[-1]}" if len(tags) > 1 else "")
    return f"In {span}" if advisory.start_is_known else f"Perhaps in {span}"


def remedy_words(advisory: Advisory) -> str:
    release = advisory.first_release
    if advisory.kind is AdvisoryKind.REGRESSION:
        return f"Fixed by {advisory.fixed_by[:9]}" if advisory.fixed_by else "No fix is known"
    if advisory.branch_lacks:
        upstream = advisory.upstream_release or "its default branch"
        return f"Fixed upstream, in {upstream}, and not in this fork"
    verb = "Changed" if advisory.kind is AdvisoryKind.CHANGE else "Fixed"
    return f"{verb} in {release}" if release else f"{verb} on the default branch"


def _condition(name: str, written: JsonValue) -> str:
    if not isinstance(written, dict):
        return f"`{name}` is {_values(written)}"
    said = (
        f"is {'' if bound else 'not '}set"
        if test == "set"
        else f"{_SIGNS.get(test, test)} {_values(bound)}"
        for test, bound in written.items()
        if test != "example"
    )
    return f"`{name}` {' and '.join(said)}"


def _values(written: JsonValue) -> str:
    listed = written if isinstance(written, list) else [written]
    return " or ".join(value if isinstance(value, str) else json.dumps(value) for value in listed)
