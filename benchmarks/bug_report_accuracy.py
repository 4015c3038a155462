"""Score the bug reports of a synced instance against model-labelled threads.

uptake export threads | python -m benchmarks.bug_report_accuracy
"""

import csv
import json
import sys
from pathlib import Path

LABELS = Path(__file__).parent / "labels" / "bug_reports.csv"


def main():
    with LABELS.open(encoding="utf-8") as file:
        labels = {
            (row["repository"], int(row["number"])): row["is_bug_report"] == "1"
            for row in csv.DictReader(file)
        }
    exported = map(json.loads, sys.stdin)
    found = {(row["repository"], row["number"]) for row in exported if row["bugs_in"]} & set(labels)
    wanted = {thread for thread, is_bug_report in labels.items() if is_bug_report}
    for repository, number in sorted(found ^ wanted):
        print("missed" if (repository, number) in wanted else "false", f"{repository}#{number}")
    print(f"F1 {2 * len(found & wanted) / (len(found) + len(wanted)):.2f} on {len(labels)} threads")


if __name__ == "__main__":
    main()
