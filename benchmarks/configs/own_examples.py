"""How many of a framework's own examples get an error at their own release.

    python -m benchmarks.configs.own_examples [--list] [F[@VERSION] ...]

It needs an instance after `uptake sync code`. The default is the latest release of each framework.
Examples that fit no entry point are not counted. An error is false unless real_errors.toml gives
the cause, which was read from the framework's code by a model.
"""

import argparse
import tomllib
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path

from benchmarks.configs.examples import examples_of, synced
from uptake.checking.config import check_config
from uptake.domain.problems import Problem, Severity
from uptake.queries.framework.targets import Target, find_target, frameworks, releases
from uptake.queries.option.release_keys import release_keys
from uptake.queries.snapshot import Snapshot

REAL_ERRORS = tomllib.loads(Path(__file__).with_name("real_errors.toml").read_text())


def is_real(problem: Problem, target: Target) -> bool:
    return any(
        problem.key in row["keys"]
        and any(fnmatchcase(target.spec, f"*{at}") for at in row["releases"])
        for row in REAL_ERRORS.get(target.framework.short_name, [])
    )


def score(snapshot: Snapshot, target: Target, shown: Severity | None) -> None:
    counts, causes, first = Counter[str](), Counter[str](), dict[str, str]()
    for reading in examples_of(target):
        check = check_config(reading, release_keys(snapshot, target))
        if not check.entry:
            counts["not checked"] += 1
            continue
        errors = [problem for problem in check.problems if problem.severity is Severity.ERROR]
        false = [problem for problem in errors if not is_real(problem, target)]
        warnings = [problem for problem in check.problems if problem.severity is Severity.WARNING]
        counts.update(checked=1, errors=bool(errors), false=bool(false), warned=bool(warnings))
        for problem in false + warnings * (shown is Severity.WARNING):
            cause = f"{problem.severity} {problem.code}: {problem.message}"
            causes[cause] += 1
            first.setdefault(cause, f"{problem.file}:{problem.line}")
    share = counts["false"] / max(counts["checked"], 1)
    print(f"{target.label}: {share:.1%} false; {dict(counts)}", flush=True)
    for cause, count in causes.most_common(25 if shown else 0):
        print(f"  {count} {cause} ({first[cause]})")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("specs", nargs="*")
    parser.add_argument("--list", type=Severity, help="List the causes: error, or warning too.")
    arguments = parser.parse_args()
    with synced() as snapshot:
        targets = [find_target(snapshot, spec) for spec in arguments.specs] or [
            Target(framework, *releases(snapshot, name)[-1:])
            for name, framework in frameworks(snapshot).items()
        ]
        for target in targets:
            score(snapshot, target, arguments.list)


if __name__ == "__main__":
    main()
