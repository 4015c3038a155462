"""Score the matcher on every labelled framework, and fail where it has become worse.

    python -m benchmarks.accuracy [MORE_LABELS.jsonl ...] [--errors] [--record] [--leave-out]

It matches the facts of the instance in `UPTAKE_HOME`, applies the profiles but no corrections,
and stores nothing.
The unit is a link between a framework and a paper. Links that the labels call `configurable` or
`unsure`, or whose subject is neither RL, preference nor distillation, are left out.
"""

import argparse
import datetime as dt
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any
from unittest import mock

from uptake.analysis.inputs import AnalysisInputs
from uptake.analysis.offers import judge_offers
from uptake.catalog.loading import load_catalog
from uptake.domain.findings import Findings, Implementation
from uptake.domain.usage import Setting
from uptake.matching.codebase import Codebase
from uptake.matching.known import Knowledge
from uptake.matching.linking import resolver
from uptake.matching.linking.context import InferenceRule
from uptake.matching.matcher import codebases_of, match
from uptake.pipeline.analysing.loading import load_inputs
from uptake.pipeline.papers.wanted import wanted_in
from uptake.pipeline.starter.file import load_starter
from uptake.pipeline.startup import open_instance
from uptake.pipeline.tracked import tracked_in
from uptake.settings import Settings
from uptake.status.profiles import with_profiles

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


def load() -> AnalysisInputs:
    settings = Settings()
    catalog = load_catalog(settings.operator_catalog)
    with open_instance(settings).engine.connect() as connection:
        frameworks, wanted = tracked_in(connection, catalog), wanted_in(connection, catalog)
        inputs = load_inputs(connection, catalog, frameworks, load_starter(settings), wanted)
    return replace(inputs, papers=inputs.stand_in.profiles_to_match(inputs.papers))


def find(inputs: AnalysisInputs) -> Findings:
    """What an export would list."""
    catalog, schemas = inputs.catalog, inputs.schemas
    matched = match(inputs.frameworks, inputs.facts, inputs.papers, catalog, {}, schemas=schemas)
    offers = judge_offers(
        matched.frameworks, catalog, inputs.profiles, schemas, inputs.earlier_offers
    )
    findings = with_profiles(matched, offers)
    listed = [row for row in findings.implementations if not row.is_combination]
    return replace(findings, implementations=listed)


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


def leave_out(sets: Mapping[str, list[Label]], inputs: AnalysisInputs) -> None:
    """The catalog hides what a rule is worth on a method that it lacks, so it is left out too."""
    labels = {(row["framework"], row["arxiv_id"]): row for rows in sets.values() for row in rows}
    labelled = {framework for framework, _ in labels}
    codebases = codebases_of(inputs.frameworks, inputs.facts, {})
    cited = {paper for codebase in codebases for paper in codebase.cited}
    for title, methods in (("With the catalog", inputs.catalog.methods), ("Without it", {})):
        print(f"{title}, the rule alone gives these links:")
        knowledge = Knowledge(inputs.papers, methods).with_cited(cited)
        with mock.patch.object(resolver, "name_usages", cache(resolver.name_usages)):
            whole = _landings(codebases, knowledge, None)
            for rule in [*resolver.OWN_RULES, *resolver.LEARNING_RULES]:
                rest = _landings(codebases, knowledge, rule)
                earned = Counter(
                    "dated otherwise"
                    if link in rest
                    else labels.get(link, {}).get("verdict", "unlabelled")
                    for link, date in whole.items()
                    if link[0] in labelled and rest.get(link) != date
                )
                print(f"  {rule.__name__:<18}{dict(earned) or 'none'}")


def _landings(
    codebases: Sequence[Codebase], knowledge: Knowledge, without: InferenceRule | None
) -> dict[tuple[str, str], dt.date]:
    tables = ("OWN_RULES", "LEARNING_RULES")
    kept = {
        name: [rule for rule in getattr(resolver, name) if rule is not without] for name in tables
    }
    dates: dict[tuple[str, str], dt.date] = {}
    with mock.patch.multiple(resolver, **kept):
        for links in resolver.resolve(codebases, knowledge):
            for occurrence, link in links.linked:
                if paper := knowledge.paper_of(link.target):
                    key = links.codebase.framework.name, paper
                    dates[key] = min(occurrence.added.date, dates.get(key, dt.date.max))
    return dates


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, nargs="*", help="label files besides those shipped")
    parser.add_argument("--errors", action="store_true", help="list each disagreement")
    parser.add_argument("--record", action="store_true", help="make these scores the ones to keep")
    parser.add_argument("--leave-out", action="store_true", help="score without each rule in turn")
    arguments = parser.parse_args()
    sets, inputs = read_sets([*sorted(LABELS.glob("*.jsonl")), *arguments.labels]), load()
    if arguments.leave_out:
        leave_out(sets, inputs)
        return 0
    recorded, judged, failures = json.loads(RECORD.read_text()), outcomes(sets, find(inputs)), []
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
