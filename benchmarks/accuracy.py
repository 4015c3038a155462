"""Score `uptake export implementations` against reference labels.

    uptake export implementations > found.jsonl
    python benchmarks/accuracy.py found.jsonl benchmarks/labels/{roll,rlinf}.jsonl

The unit is a link between a framework and a paper. Links that the labels call `configurable` or
`unsure`, or whose subject is neither RL, preference nor distillation, are left out.
"""

import argparse
import datetime as dt
import json
from pathlib import Path
from typing import Any

Row = dict[str, Any]
OFFLINE = ("preference", "distillation")
DAYS_OF_SLACK = 7


def rows_in(path: Path) -> list[Row]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [row for row in rows if row["arxiv_id"]]


def link(row: Row) -> tuple[str, str]:
    return row["framework"], row["arxiv_id"]


def is_dated_rightly(found: Row, label: Row) -> bool:
    day = dt.date.fromisoformat
    return any(abs((day(found["date"]) - day(d)).days) <= DAYS_OF_SLACK for d in label["dates"])


def report(title: str, hits: int, total: int) -> None:
    print(f"{title:<20}{hits:>4} of {total:<4}{hits / (total or 1):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path)
    parser.add_argument("labels", type=Path, nargs="+")
    arguments = parser.parse_args()
    labels = {link(row): row for path in arguments.labels for row in rows_in(path)}
    frameworks = {framework for framework, _ in labels}
    found = [row for row in rows_in(arguments.export) if row["framework"] in frameworks]
    subjects = {paper: label["subject"] for (_, paper), label in labels.items()}
    verdicts = {each: label["verdict"] for each, label in labels.items()}
    for title, group in (("RL", ("rl_method",)), ("Offline", OFFLINE)):
        scored = {
            each
            for each in {*labels, *map(link, found)}
            if subjects.get(each[1], "rl_method") in group
            and verdicts.get(each) not in ("configurable", "unsure")
        }
        true = {each for each in scored if verdicts.get(each) in ("implemented", "removed")}
        claimed = scored & set(map(link, found))
        right = true & claimed
        dated = {
            link(r) for r in found if link(r) in right and is_dated_rightly(r, labels[link(r)])
        }
        report(f"{title} precision", len(right), len(claimed))
        report(f"{title} recall", len(right), len(true))
        report(f"{title} date", len(dated), len(right))
        for each in sorted(true ^ claimed):
            print("   ", "missed" if each in true else "wrong", *each)


if __name__ == "__main__":
    main()
