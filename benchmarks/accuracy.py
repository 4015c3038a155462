"""Score the matcher on every labelled framework, and fail where it has become worse.

    python -m benchmarks.accuracy [MORE_LABELS.jsonl ...] [--errors] [--record] [--leave-out]

It matches the facts of the instance in `UPTAKE_HOME`, with no corrections, and stores nothing.
The unit is a link between a framework and a paper. Links that the labels call `configurable` or
`unsure`, or whose subject is neither RL, preference nor distillation, are left out.
"""

import argparse
import datetime as dt
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

from uptake.catalog.loading import load_catalog
from uptake.domain.findings import Findings, Implementation
from uptake.domain.usage import Setting
from uptake.matching.linking import resolver
from uptake.matching.matcher import match
from uptake.pipeline.papers.wanted import wanted_in
from uptake.pipeline.startup import open_instance
from uptake.pipeline.tracked import tracked_in
from uptake.settings import Settings
from uptake.store.facts.code import load_facts
from uptake.store.facts.papers import load_profiles
from uptake.store.facts.schemas import load_schemas

Label = dict[str, Any]
LABELS = Path(__file__).parent / "labels"
RECORD = LABELS / "scores.json"
GROUPS = {"rl_method": "rl", "preference": "offline", "distillation": "offline"}
DAYS_OF_SLACK = 7
SETTINGS_READ = 2


def read_sets(paths: Sequence[Path]) -> dict[str, list[Label]]:
    """By file and framework, as `roll.jsonl: alibaba/ROLL`."""
    sets = defaultdict(list)
    for path in paths:
        for label in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            if label["arxiv_id"]:
                sets[f"{path.name}: {label['framework']}"].append(label)
    return sets


def judge(
    labels: list[Label], findings: Findings, subjects: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    """Each outcome, such as `rl right` or `setting wrong`, with its paper."""
    papers = {method.slug: method.arxiv_id for method in findings.methods}
    found: dict[str, list[Implementation]] = defaultdict(list)
    for row in findings.implementations:
        is_labelled = (
            row.framework == labels[0]["framework"] and str(row.date) <= labels[0]["as_of"]
        )
        if is_labelled and (paper := papers[row.method]):
            found[paper].append(row)
    by_paper = {label["arxiv_id"]: label for label in labels}
    for paper in sorted(by_paper.keys() | found.keys()):
        label = by_paper.get(paper, {"verdict": "mention"})
        group = GROUPS.get(label.get("subject") or subjects.get(paper, "rl_method"))
        if label["verdict"] == "mention" and group and paper in found:
            yield f"{group} wrong", paper
        elif label["verdict"] in ("implemented", "removed") and group:
            yield f"{group} {'right' if paper in found else 'missed'}", paper
            if group == "rl" and paper in found:
                yield from ((outcome, paper) for outcome in _details(label, found[paper]))


def _details(label: Label, rows: list[Implementation]) -> Iterator[str]:
    if label["dates"]:
        gaps = (row.date - dt.date.fromisoformat(day) for row in rows for day in label["dates"])
        yield f"date {'right' if min(map(abs, gaps)).days <= DAYS_OF_SLACK else 'wrong'}"
    if label["option"] and label["verdict"] == "implemented":
        shown = (setting for row in rows for setting in row.settings[:SETTINGS_READ])
        agrees = any(_is_same(setting, label["option"]) for setting in shown)
        yield f"setting {'right' if agrees else 'wrong'}"


def _is_same(setting: Setting, wanted: Label) -> bool:
    """The whole key agrees, and so does the value unless the label's is a tunable number."""
    key, value, wanted_key, wanted_value = (
        re.sub(r"[-_]", "", str(text).lower()).lstrip("+")
        for text in (setting.key, setting.value, wanted["key"], wanted["value"])
    )
    if wanted_key in ("trainer", "entrypoint"):
        return key == wanted_key and value.endswith(wanted_value)
    is_tunable = not wanted_value[:1].isalpha()
    return f".{key}".endswith(f".{wanted_key}") and (is_tunable or value == wanted_value)


def drops(now: Mapping[str, int], before: Mapping[str, int]) -> list[str]:
    """Fewer right answers of any kind, or more links that are not there."""
    fewer = [name for name in before if name.endswith("right") and now.get(name, 0) < before[name]]
    wrong = ("rl wrong", "offline wrong") if before else ()
    more = [name for name in wrong if now.get(name, 0) > before.get(name, 0)]
    return [f"{name}: {before.get(name, 0)} -> {now.get(name, 0)}" for name in fewer + more]


def summary(counts: Counter[str]) -> str:
    shares = {
        "precision": ("rl right", "rl wrong"),
        "recall": ("rl right", "rl missed"),
        "date": ("date right", "date wrong"),
        "setting": ("setting right", "setting wrong"),
        "offline": ("offline right", "offline missed"),
    }
    return "  ".join(
        f"{name} {counts[hit]}/{counts[hit] + counts[miss]}" for name, (hit, miss) in shares.items()
    )


def load_matcher() -> Callable[..., Findings]:
    settings = Settings()
    catalog = load_catalog(settings.operator_catalog)
    with open_instance(settings).engine.connect() as connection:
        frameworks = tracked_in(connection, catalog)
        names = [name for framework in frameworks for name in framework.repositories]
        facts = {name: found for name in names if (found := load_facts(connection, name))}
        schemas = load_schemas(connection, facts)
        papers = load_profiles(connection, wanted_in(connection, catalog), with_starter=True)
    return partial(match, frameworks, facts, papers, catalog, {}, schemas=schemas)


def outcomes(
    sets: Mapping[str, list[Label]], findings: Findings
) -> dict[str, list[tuple[str, str]]]:
    """Of the sets whose framework has been read."""
    read = {copy.framework.name for copy in findings.frameworks if copy.as_of}
    subjects = {label["arxiv_id"]: label["subject"] for labels in sets.values() for label in labels}
    return {
        name: list(judge(labels, findings, subjects))
        for name, labels in sets.items()
        if labels[0]["framework"] in read
    }


def leave_out(sets: Mapping[str, list[Label]], run: Callable[..., Findings]) -> None:
    """The catalog hides what a rule is worth on a method that it lacks, so it is left out too."""
    rules = [*resolver.OWN_RULES, *resolver.LEARNING_RULES]
    for with_catalog in (True, False):
        for rule in (None, *rules):
            kept = {
                table: [other for other in getattr(resolver, table) if other is not rule]
                for table in ("OWN_RULES", "LEARNING_RULES")
            }
            with mock.patch.multiple(resolver, **kept):
                judged = outcomes(sets, run(with_catalog))
            counts = Counter(outcome for found in judged.values() for outcome, _ in found)
            name = f"without {rule.__name__}" if rule else "all rules"
            print(f"{name + ('' if with_catalog else ', no catalog'):<38}{summary(counts)}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, nargs="*", help="label files besides those shipped")
    parser.add_argument("--errors", action="store_true", help="list each disagreement")
    parser.add_argument("--record", action="store_true", help="make these scores the ones to keep")
    parser.add_argument("--leave-out", action="store_true", help="score without each rule in turn")
    arguments = parser.parse_args()
    sets, run = read_sets([*sorted(LABELS.glob("*.jsonl")), *arguments.labels]), load_matcher()
    if arguments.leave_out:
        leave_out(sets, run)
        return 0
    recorded, judged, failures = json.loads(RECORD.read_text()), outcomes(sets, run()), []
    for name, found in judged.items():
        counts = Counter(outcome for outcome, _ in found)
        print(f"{name:<48}{summary(counts)}")
        for outcome, paper in found if arguments.errors else ():
            if not outcome.endswith("right"):
                print(f"    {outcome} {paper}")
        failures += [f"Worse: {name}: {drop}" for drop in drops(counts, recorded.get(name, {}))]
        recorded[name] = counts
    for framework in sorted({sets[name][0]["framework"] for name in sets.keys() - judged.keys()}):
        print(f"Not read, so not scored: {framework}. Track it and run `uptake sync code`.")
    if arguments.record:
        RECORD.write_text(json.dumps(recorded, indent=1, sort_keys=True) + "\n")
        return 0
    print(*failures, sep="\n")
    return int(bool(failures) or not judged)


if __name__ == "__main__":
    raise SystemExit(main())
